import { CountersignError, listOf, messageOf, plural, truncate, type FileChange } from '@countersign/core';
import { applyChanges } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { EncryptedFiles } from '../../base/sessions/encrypted-files';
import { recordsOf } from '../../base/sessions/session-records';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import type { ApplyChangesInput } from './change.model';
import { ChangeBatchEntity, type CheckpointEntity, type RecordedChange } from './checkpoint.entity';
import { CheckpointsService, snapshotOf } from './checkpoints.service';
import { WorkspacesService, type HeldWorkspace } from './workspaces.service';

const LONGEST_PATH = 4096;

@Injectable()
export class ChangesService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly encrypted: EncryptedFiles,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
  ) {}

  list(sessionId: string): Promise<ChangeBatchEntity[]> {
    return recordsOf(this.database, ChangeBatchEntity, sessionId);
  }

  /** Touches only the batch's paths. Work there that no checkpoint holds yet gets one of its own first. */
  apply(input: ApplyChangesInput): Promise<CheckpointEntity> {
    this.requireSize(input.changes);
    const description = this.redaction.optionalText(input.description);
    return this.workspaces.holdOpen(input.sessionId, async (held) => {
      const { files, ...snapshot } = await this.write(held, input.changes, description);
      const changes = this.recorded(files);
      return this.checkpoints.record(held, snapshot, {
        kind: 'CHANGES',
        description:
          description ?? `Changed ${listOf([...new Set(changes.map((change) => change.path ?? ''))], 3)}`,
        alongside: ({ sessionId, id: checkpointId }) =>
          insertRecord(this.database.repository(ChangeBatchEntity), {
            sessionId,
            description,
            changes,
            checkpointId,
          }),
      });
    });
  }

  private requireSize(changes: readonly FileChange[]): void {
    const { changesPerBatch } = this.config.limits;
    if (changes.length === 0)
      throw new CountersignError('BAD_INPUT', 'The batch is empty. Give at least one change.');
    if (changes.length > changesPerBatch) {
      const message = `The batch has ${changes.length} changes, over the limit of ${changesPerBatch}. Split it, or raise limits.changesPerBatch in config.yml.`;
      throw new CountersignError('LIMIT', message);
    }
  }

  private async write(
    held: HeldWorkspace,
    changes: readonly FileChange[],
    description: string | null,
  ): ReturnType<typeof applyChanges> {
    const { session, workspace } = held;
    try {
      const message = description ?? plural(changes.length, 'change');
      return await applyChanges(workspace, {
        parent: snapshotOf(session),
        message,
        changes,
        capture: async (paths) => snapshotOf(await this.checkpoints.capture(held, { paths })),
      });
    } catch (cause) {
      // The cause may quote the line that came nearest to a search.
      const paths = changes.every(({ path }) => path) ? changes.map(({ path }) => path ?? '') : [];
      const isQuotable = !(await this.encrypted.areAmong(session.id, paths));
      const error = isQuotable
        ? this.redaction.text(messageOf(cause))
        : 'The cause is not kept, since it may quote an encrypted file.';
      await this.sessions.withLock(session.id, async () => {
        const batch = { sessionId: session.id, description, changes: this.recorded(changes), error };
        await insertRecord(this.database.repository(ChangeBatchEntity), batch);
        await this.sessions.record(session.id, {
          type: 'changes.refused',
          summary: `Refused a batch of ${plural(changes.length, 'change')}. ${error}`,
        });
      });
      throw cause;
    }
  }

  private recorded(changes: readonly RecordedChange[]): RecordedChange[] {
    const clean = (path: string | null | undefined): string | null =>
      this.redaction.optionalText(path && truncate(path, LONGEST_PATH));
    return changes.map(({ type, path, to }) => ({ type, path: clean(path), to: clean(to) }));
  }
}
