import { formatDuration, titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { EncryptedFiles } from '../../base/sessions/encrypted-files';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { ChecksService } from '../validations/checks.service';
import type { RecordExecInput } from './lifecycle.input';

/** The CLI runs the user's command itself. This puts it on record, keeps its work and has that checked. */
@Injectable()
export class ExecService {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly encrypted: EncryptedFiles,
    private readonly notes: NotesService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
  ) {}

  async record({
    sessionId,
    command,
    exitCode,
    signal,
    durationMs,
  }: RecordExecInput): Promise<SessionEntity> {
    const line = this.redaction.text(await this.encrypted.quotable(sessionId, command.map(quoted).join(' ')));
    const ending =
      typeof exitCode === 'number' ? `exited with ${exitCode}` : `was ended by ${signal ?? 'a signal'}`;
    const outcome = `It ${ending} after ${formatDuration(durationMs)}. It ran on the user's terminal, not sandboxed.`;
    return this.workspaces.holdOpen(sessionId, async (held) => {
      await this.sessions.withLock(sessionId, async ({ id }) => {
        await this.notes.addPlanStep({ sessionId: id, title: `Run ${titleOf(line)}`, details: outcome });
        await this.sessions.record(id, {
          type: 'exec.finished',
          summary: `Ran ${titleOf(line)}. ${outcome}`,
          data: { command: line, exitCode, signal, durationMs, sandboxed: false },
        });
      });
      await this.checkpoints.capture(held, { description: `After ${titleOf(line)}` });
      await this.checks.queueRequired(held.session);
      return held.session;
    });
  }
}

function quoted(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
