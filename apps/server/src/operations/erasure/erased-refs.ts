import { History, refsBySession, refsContaining, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { PackCompaction } from '../../base/projects/pack-compaction';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { Database } from '../../platform/database/database';
import { idsIn } from '../../platform/database/find-by-prefix';
import { type Belongings, Rows } from './rows';

/** They hold what the user's repository does, whichever session came to name it. */
const OF_THE_USER = /^refs\/(bases|notes|mirror|submodules)\//;
const COPIES_OF_HISTORY = ['refs/bases', 'refs/forge'];
const AHEAD = 'refs/ahead';

export interface Erased {
  refs: string[];
  /** Other sessions' checks of trees that held the erased work, and never came about. */
  validationIds: string[];
}

/** Which of a store's refs hold what only some sessions made. */
@Injectable()
export class ErasedRefs {
  constructor(
    private readonly database: Database,
    private readonly stores: StoresService,
    private readonly compaction: PackCompaction,
    private readonly rows: Rows,
  ) {}

  /** A ref that others need too stays, and its pack is made to stand without these sessions' packs. */
  async of(
    project: ProjectEntity,
    sessions: readonly SessionEntity[],
    belongings: Belongings,
  ): Promise<Erased> {
    const { repositoryId } = project;
    const store = await this.stores.of(project);
    await this.stores.mend(project);
    const all = await this.allRefs(project, store);
    const erasedIds = new Set(belongings.ids);
    const landings = await refsBySession(store);
    const named = await this.rows.objectsNamedBy(belongings);
    const inUse = new Set(
      await this.rows.objectsInUse(
        repositoryId,
        sessions.map(({ id }) => id),
      ),
    );
    const isOnBranch = await this.branchesOf(project, store, sessions);
    const { copies, ahead } = await builtOn(store, all, sessions, isOnBranch);
    const bases = [...new Set(sessions.map(({ baseCommit }) => baseCommit))];

    const refs: string[] = [];
    for (const [ref, object] of all) {
      const isTheirs = [...idsIn(ref), landings.get(ref) ?? ''].some((id) => erasedIds.has(id));
      if (isTheirs || ahead.has(ref) || (copies.has(ref) && !inUse.has(object))) refs.push(ref);
      else if (named.has(object) && !OF_THE_USER.test(ref) && idsIn(ref).length === 0) {
        if (!inUse.has(object) && !(await isOnBranch(object))) refs.push(ref);
        else await this.compaction.join(repositoryId, store, ref, () => Promise.resolve(bases));
      }
    }
    const validations = await this.database.query<{ id: string }>(
      'SELECT id FROM validations WHERE commit = ANY($1) OR base_commit = ANY($1)',
      [[...ahead.values()]],
    );
    return { refs, validationIds: validations.map(({ id }) => id) };
  }

  /** With those that this store lacks, and another may have. */
  private async allRefs({ repositoryId }: ProjectEntity, store: Store): Promise<Map<string, string>> {
    const logged = await this.database.query<{ ref: string; object: string }>(
      'SELECT ref, object FROM packs WHERE repository_id = $1 ORDER BY position',
      [repositoryId],
    );
    return new Map([...logged.map(({ ref, object }) => [ref, object] as const), ...(await store.refs())]);
  }

  /** Tells whether a commit is on the project's target, or on that of one of the sessions. */
  private async branchesOf(
    project: ProjectEntity,
    store: Store,
    sessions: readonly SessionEntity[],
  ): Promise<(commit: string) => Promise<boolean>> {
    const heads: string[] = [];
    for (const branch of new Set([project, ...sessions].map(({ targetBranch }) => targetBranch))) {
      // A branch that has gone holds nothing.
      const head = await this.stores.branchHead(project, branch).catch(() => null);
      if (head !== null) heads.push(head);
    }
    return async (commit) => {
      for (const head of heads) if (await History.ofStore(store).contains(head, commit)) return true;
      return false;
    };
  }
}

/**
 * What a session landed is the user's history, until they rewrite that. Otherwise our `copies` of that history hold
 * its work, and so do the trees that a landing queue expected to come after it.
 */
async function builtOn(
  store: Store,
  refs: ReadonlyMap<string, string>,
  sessions: readonly SessionEntity[],
  isOnBranch: (commit: string) => Promise<boolean>,
): Promise<{ copies: Set<string>; ahead: Map<string, string> }> {
  const [copies, ahead] = [new Set<string>(), new Map<string, string>()];
  const expected = Map.groupBy(refs, ([ref]) => (ref.startsWith(AHEAD) ? idsIn(ref)[0] : undefined));
  for (const { id, landedCommit } of sessions) {
    if (landedCommit !== null) {
      if (await isOnBranch(landedCommit)) continue;
      for (const [ref] of await refsContaining(store, landedCommit, COPIES_OF_HISTORY)) copies.add(ref);
    }
    for (const [, commit] of expected.get(id) ?? [])
      for (const [ref, object] of await refsContaining(store, commit, [AHEAD])) ahead.set(ref, object);
  }
  return { copies, ahead };
}
