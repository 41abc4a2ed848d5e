import { CountersignError, hasEnded, shortId } from '@countersign/core';
import { isWhole, looksLikeDamage } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionChange, SessionEntity } from '../../base/sessions/session.entity';
import { Database } from '../../platform/database/database';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { Invalidations } from '../../platform/live/invalidations';

export function describeDamage({ id, status }: SessionChange): string {
  const orElse = hasEnded(status) ? `, or give it up with \`countersign session delete ${shortId(id)}\`` : '';
  return `Session ${shortId(id)} is damaged: some of its files can no longer be read. Run \`countersign session repair ${shortId(id)}\`${orElse}.`;
}

export function damageError(session: SessionChange, cause?: unknown): CountersignError {
  return new CountersignError('CONFLICT', describeDamage(session), { cause });
}

/** The sessions whose latest checkpoint this process's store cannot give. Another's may, so no row says it. */
@Injectable()
export class DamageService {
  /** The checkpoint's commit, by session. */
  private readonly known = new Map<string, string>();
  private readonly examining = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly invalidations: Invalidations,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
  ) {}

  isKnown({ id, commit }: SessionChange): boolean {
    return this.known.get(id) === commit;
  }

  /** After a failure that concerns the session: whether damage may be its cause. Then what can be is mended. */
  async explains(session: SessionEntity, error: unknown): Promise<boolean> {
    if (!looksLikeDamage(error)) return this.isKnown(session);
    return this.examining.run(session.id, async () => {
      if (this.isKnown(session)) return true;
      await this.stores.mend(await this.projects.get(session.projectId));
      await this.examine(session);
      return true;
    });
  }

  /** Looks afresh, in a store that has been mended, and tells whether it is damaged. */
  async examine(session: SessionEntity): Promise<boolean> {
    const { id, commit, baseCommit, projectId } = session;
    const store = await this.stores.of(await this.projects.get(projectId));
    const isDamaged = !(await isWhole(store, [commit, baseCommit]));
    if (isDamaged === this.isKnown(session)) return isDamaged;
    if (isDamaged) this.known.set(id, commit);
    else this.known.delete(id);
    await this.database.outsideTransaction(() =>
      this.invalidations.publish({ kind: 'session', id, version: Date.now() }),
    );
    return isDamaged;
  }
}
