import { basesContaining, History, refsBySession, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { PackCompaction } from '../../base/projects/pack-compaction';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { Database } from '../../platform/database/database';
import { idsIn } from '../../platform/database/find-by-prefix';
import { type Belongings, Rows } from './rows';

const SHARED_KINDS = /^refs\/(bases|notes|mirror|submodules)\//;

/** Which of a store's refs are some sessions' alone. */
@Injectable()
export class ErasedRefs {
  constructor(
    private readonly database: Database,
    private readonly stores: StoresService,
    private readonly compaction: PackCompaction,
    private readonly rows: Rows,
  ) {}

  /** A ref that other sessions need too stays, and its pack is made to stand without these sessions' packs. */
  async of(
    project: ProjectEntity,
    sessions: readonly SessionEntity[],
    belongings: Belongings,
  ): Promise<string[]> {
    const { repositoryId } = project;
    const store = await this.stores.of(project);
    await this.stores.mend(project);
    const sessionIds = sessions.map(({ id }) => id);
    const erasedIds = new Set(belongings.ids);
    const logged = await this.database.query<{ ref: string; object: string }>(
      'SELECT ref, object FROM packs WHERE repository_id = $1 ORDER BY position',
      [repositoryId],
    );
    const all = new Map([
      ...logged.map(({ ref, object }) => [ref, object] as const),
      ...(await store.refs()),
    ]);
    const landings = await refsBySession(store);
    const named = await this.rows.objectsNamedBy(belongings);
    const inUse = new Set(await this.rows.objectsInUse(repositoryId, sessionIds));
    const dropped = await this.basesOffEveryBranch(project, store, sessions);

    const refs: string[] = [];
    for (const [ref, object] of all) {
      if ([...idsIn(ref), landings.get(ref) ?? ''].some((id) => erasedIds.has(id))) refs.push(ref);
      else if (dropped.has(ref) && !inUse.has(object)) refs.push(ref);
      else if (SHARED_KINDS.test(ref) || !named.has(object) || idsIn(ref).length > 0) continue;
      else if (!inUse.has(object)) refs.push(ref);
      else
        await this.compaction.join(repositoryId, store, ref, () =>
          Promise.resolve(sessions.map((each) => each.baseCommit)),
        );
    }
    return refs;
  }

  /** What a session landed is the user's history, until they rewrite that. Then our copies of it go too. */
  private async basesOffEveryBranch(
    project: ProjectEntity,
    store: Store,
    sessions: readonly SessionEntity[],
  ): Promise<Set<string>> {
    const refs = new Set<string>();
    for (const { landedCommit, targetBranch } of sessions) {
      if (landedCommit === null || (await this.isOnBranch(project, store, landedCommit, targetBranch)))
        continue;
      for (const ref of await basesContaining(store, landedCommit)) refs.add(ref);
    }
    return refs;
  }

  private async isOnBranch(
    project: ProjectEntity,
    store: Store,
    commit: string,
    branch: string,
  ): Promise<boolean> {
    for (const name of new Set([project.targetBranch, branch])) {
      const head = await this.stores.recentHead(project, name).catch(() => null);
      if (head !== null && (await History.ofStore(store).contains(head, commit))) return true;
    }
    return false;
  }
}
