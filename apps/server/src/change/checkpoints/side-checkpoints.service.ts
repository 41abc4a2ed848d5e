import type { Snapshot } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import type { Locked } from '../../platform/journal/lock';
import { CheckpointEntity } from './checkpoint.entity';

export interface SideEdits {
  /** The checkpoint that the edits were made on. */
  parent: Snapshot;
  snapshot: Snapshot;
  description: string;
  /** Ends the sentence "Checkpoint 3 holds edits that". */
  why: string;
}

/** Keeps edits that cannot become the session's latest checkpoint. Its own tree stays as it is. */
@Injectable()
export class SideCheckpointsService {
  constructor(
    private readonly database: Database,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
  ) {}

  async keep(project: ProjectEntity, sessionId: string, edits: SideEdits): Promise<void> {
    const { parent, description, why } = edits;
    const { commit, tree } = edits.snapshot;
    await this.stores.keep(project, `refs/side-edits/${commit}`, commit, [parent.commit]);
    await this.sessions.withLock(sessionId, async (session) => {
      const checkpoints = this.database.repository(CheckpointEntity);
      const { baseCommit, baseTree } =
        (await checkpoints.findOneBy({ sessionId, commit: parent.commit })) ?? session;
      const number = await this.nextNumber(session);
      const { id } = await insertRecord(checkpoints, {
        commit,
        tree,
        baseCommit,
        baseTree,
        conflicts: [],
        sessionId,
        number,
        kind: 'WORKSPACE',
        description,
      });
      await this.sessions.record(sessionId, {
        type: 'checkpoint.set_aside',
        summary: `Checkpoint ${number} holds edits that ${why}.`,
        data: { checkpointId: id, commit, tree },
      });
    });
  }

  async nextNumber({ id: sessionId }: Locked<SessionEntity>): Promise<number> {
    return ((await this.database.repository(CheckpointEntity).maximum('number', { sessionId })) ?? 0) + 1;
  }
}
