import { CountersignError, DEFAULT_ACTION_LIMITS, messageOf, type ActionStatus } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { Jobs } from '../../platform/jobs/jobs';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import type { Order } from './action';
import { ACTION_QUEUE, ActionRecords, TOO_LATE, TREE_CHANGED } from './action-records';
import { ActionRegistry } from './action-registry';
import type { ActionRequestEntity } from './action-request.entity';

const CONCURRENCY = 3;
const OUTPUT_BYTES = 64 * 1024;
const INTERRUPTED =
  'The server stopped during this action, which may have done part of its work. It was not repeated. Look at what it left, then request it again if that is safe.';

/** Performs an approved request, at most once. */
@Injectable()
export class ActionJob implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly registry: ActionRegistry,
    private readonly records: ActionRecords,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(ACTION_QUEUE, CONCURRENCY, ({ requestId }, signal) => this.run(requestId, signal));
  }

  private async run(id: string, signal: AbortSignal): Promise<void> {
    const request = await this.records.get(id);
    const session = await this.sessions.withLock(request.sessionId, (locked) => this.claim(id, locked));
    if (!session) return;

    const over = new AbortController();
    const stop = (): void => over.abort();
    // If a cancellation cannot be watched, the action goes on.
    this.records.finished(request, over.signal).then(stop, () => undefined);

    const output: string[] = [];
    let status: ActionStatus = 'SUCCEEDED';
    try {
      const scope = { projectId: session.projectId, sessionId: session.id };
      await this.secrets.within(scope, () =>
        this.perform(request, session, AbortSignal.any([signal, over.signal]), (text) => output.push(text)),
      );
    } catch (error) {
      status = signal.aborted ? 'INTERRUPTED' : 'FAILED';
      output.push(signal.aborted ? INTERRUPTED : messageOf(error));
    } finally {
      stop();
    }
    await this.sessions.withLock(session.id, async ({ lock }) => {
      const present = lock.guard(await this.records.get(id));
      const printed = this.redaction.text(output.join(''));
      if (present.status === 'RUNNING') await this.records.moveTo(present, status, { output: printed });
      else if (present.status === 'CANCELLED') await this.records.addOutput(present, printed);
    });
  }

  /** Null when the request must not be performed. */
  private async claim(id: string, session: Locked<SessionEntity>): Promise<SessionEntity | null> {
    const request = session.lock.guard(await this.records.get(id));
    const end = async (status: ActionStatus, output: string): Promise<null> => {
      await this.records.moveTo(request, status, { output });
      return null;
    };
    if (request.status === 'RUNNING') return end('INTERRUPTED', INTERRUPTED);
    if (request.status !== 'QUEUED') return null;
    if (request.tree !== session.tree) return end('WITHDRAWN', TREE_CHANGED);
    if (request.expiresAt <= new Date()) return end('EXPIRED', TOO_LATE);
    await this.records.moveTo(request, 'RUNNING');
    return session;
  }

  private async perform(
    request: ActionRequestEntity,
    session: SessionEntity,
    signal: AbortSignal,
    write: (text: string) => void,
  ): Promise<void> {
    const project = await this.projects.get(session.projectId);
    const action = await this.registry.get(project, session, request.name);
    const { values, command } = JSON.parse(this.redaction.unseal(request.sealedOrder)) as Order;
    if (!action.outlivesSession) requireOpen(session);
    if ((action.command?.(values) ?? null) !== command) {
      throw new CountersignError('STALE', 'Its command in countersign.yml has changed. Request it again.');
    }
    await action.perform({
      project,
      session,
      values,
      say: (line) => write(`${line}\n`),
      controls: {
        signal,
        timeoutMs: action.timeoutMs ?? DEFAULT_ACTION_LIMITS.timeoutMs,
        redactor: this.redaction.redactor,
        hiddenVariables: this.config.hiddenVariables,
        outputLimitBytes: OUTPUT_BYTES,
        onOutput: (_, text) => write(text),
      },
    });
  }
}
