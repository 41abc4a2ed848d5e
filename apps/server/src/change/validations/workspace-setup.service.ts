import { isUnderWay } from '@countersign/core';
import { succeeded } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { DEFAULT_TIMEOUT_MS } from './setup.service';
import { ValidationExecutor } from './validation-executor';
import type { ValidationEntity } from './validation.entity';
import { ValidationsService } from './validations.service';

/** What setup makes is in no checkpoint. So it is repeated in a workspace that is rebuilt, or is on another machine. */
@Injectable()
export class WorkspaceSetupService {
  private readonly repeats = new KeyedMutex();

  constructor(
    private readonly notes: NotesService,
    private readonly validations: ValidationsService,
    private readonly executor: ValidationExecutor,
    private readonly workspaces: WorkspacesService,
  ) {}

  /** The project's folder in an open session's workspace, ready to work in. */
  async open(sessionId: string, signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS)): Promise<string> {
    const { session, workspace } = await this.workspaces.holdOpen(sessionId, (held) => Promise.resolve(held));
    await this.ready(session.id, signal);
    return workspace.projectDirectory;
  }

  /** Call it before anything runs in the workspace. Gives the session's setup once that has ended, if it has one. */
  async ready(sessionId: string, signal: AbortSignal): Promise<ValidationEntity | null> {
    const latest = await this.validations.latestSetup(sessionId);
    const setup =
      latest && isUnderWay(latest.status) ? await this.validations.finished(latest, signal) : latest;
    if (setup?.status === 'PASSED') await this.repeats.run(sessionId, () => this.repeatHere(setup, signal));
    return setup;
  }

  private async repeatHere(setup: ValidationEntity, signal: AbortSignal): Promise<void> {
    if (await this.executor.hasPrepared(setup)) return;
    const result = await this.executor.execute(setup, { signal, onOutput: () => undefined });
    signal.throwIfAborted();
    if (succeeded(result)) return;
    const message =
      'Setup passed before, but failed in a new copy of the workspace. Run it again to see why.';
    await this.notes.addNote({ sessionId: setup.sessionId, level: 'WARNING', message });
  }
}
