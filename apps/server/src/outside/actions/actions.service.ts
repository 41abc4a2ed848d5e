import {
  CountersignError,
  DEFAULT_ACTION_LIMITS,
  describeArguments,
  describeParameters,
  formatDuration,
  hasEnded,
  resolveArguments,
  truncate,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { PermissionsService, type Place } from '../../agents/permissions/permissions.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { QuestionsService } from '../../base/questions/questions.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Redaction } from '../../platform/redaction';
import type { Action, ActionSubject, Order } from './action';
import { ActionApprovals, type Asker } from './action-approvals';
import { ActionRecords, TREE_CHANGED } from './action-records';
import { ActionRegistry } from './action-registry';
import { ActionRequestEntity } from './action-request.entity';
import type { ActionModel } from './action.model';

interface NewRequest {
  sessionId: string;
  name: string;
  arguments?: Readonly<Record<string, unknown>> | null;
  /** A second request under the same key gives the first one. */
  key?: string;
  asker?: Asker;
  mayAsk?: boolean;
}

/** Takes requests for actions, from people and agents alike. */
@Injectable()
export class ActionsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly sandbox: SandboxService,
    private readonly permissions: PermissionsService,
    private readonly registry: ActionRegistry,
    private readonly records: ActionRecords,
    private readonly approvals: ActionApprovals,
    private readonly questions: QuestionsService,
  ) {}

  async list(projectId: string): Promise<ActionModel[]> {
    const actions = await this.registry.list(await this.projects.get(projectId));
    return actions.map(({ name, description, parameters, approval }) =>
      this.redaction.json({
        name,
        description,
        arguments: describeParameters(parameters),
        needsApproval: approval === 'always',
      }),
    );
  }

  async request({ key, asker, mayAsk = true, ...input }: NewRequest): Promise<ActionRequestEntity> {
    const { id: sessionId, projectId } = await this.sessions.get(input.sessionId);
    const requests = this.database.repository(ActionRequestEntity);
    const earlier = key === undefined ? null : await requests.findOneBy({ sessionId, key });
    if (earlier) return earlier;

    const project = await this.projects.get(projectId);
    const action = await this.registry.get(project, await this.sessions.get(sessionId), input.name);
    const values = resolveArguments(action, input.arguments ?? {});
    const order: Order = { values, command: action.command?.(values) ?? null };
    const needsPerson = await this.needsPerson({ projectId, sessionId }, action, order);
    if (needsPerson && !mayAsk) {
      throw new CountersignError(
        'FORBIDDEN',
        'It needs a person, and no one can be asked here. Go on without it.',
      );
    }
    const session = await this.captured(sessionId, action);
    const details = await detailsOf(action, order, { project, session, values });

    return this.sessions.withLock(sessionId, async ({ tree, lock }) => {
      if (tree !== session.tree) throw new CountersignError('STALE', TREE_CHANGED);
      const request = lock.guard(await this.insert(session, action, order, key));
      if (needsPerson) await this.approvals.ask(request, details, asker);
      else await this.records.moveTo(request, 'QUEUED');
      return request;
    });
  }

  /** Its worker sees the new status, and stops the command. */
  async cancel(requestId: string): Promise<ActionRequestEntity> {
    const { id, sessionId } = await this.records.get(requestId);
    return this.sessions.withLock(sessionId, async ({ lock }) => {
      const request = lock.guard(await this.records.get(id));
      const stopped = `${currentActor().name} stopped it`;
      if (request.status === 'WAITING' && request.questionId !== null)
        await this.questions.withdraw(
          lock.guard(await this.questions.get(request.questionId)),
          `${stopped}.`,
        );
      else if (request.status === 'QUEUED')
        await this.records.moveTo(request, 'CANCELLED', { output: `${stopped} before it began.` });
      else if (request.status === 'RUNNING')
        await this.records.moveTo(request, 'CANCELLED', {
          output: `${stopped}. It may have done part of its work.`,
        });
      return this.records.get(id);
    });
  }

  /** Rules can forbid an action or add a question. None takes a question away. */
  private async needsPerson(place: Place, action: Action, order: Order): Promise<boolean> {
    const subject = { tool: `action_${action.name}`, paths: [], command: order.command };
    const { effect, reason } = await this.permissions.restrictionOn(place, subject);
    if (effect === 'deny') throw new CountersignError('FORBIDDEN', `${reason} Go on without ${action.name}.`);
    const uncontained = action.approval === 'without-sandbox' && !(await this.sandbox.contains());
    const needed = effect === 'ask' || action.approval === 'always' || uncontained;
    // A mask in the question could hide anything.
    if (needed && Object.values(order.values).some((value) => this.redaction.text(value) !== value)) {
      throw new CountersignError(
        'BAD_INPUT',
        'An argument looks like a secret, so it cannot be shown for approval. Have the command read it from a variable.',
      );
    }
    return needed;
  }

  private async captured(sessionId: string, action: Action): Promise<SessionEntity> {
    const session = await this.sessions.get(sessionId);
    if (action.outlivesSession && hasEnded(session.status)) return session;
    requireOpen(session);
    await this.checkpoints.take(sessionId);
    return this.sessions.get(sessionId);
  }

  private async insert(
    { id: sessionId, tree }: SessionEntity,
    { name, expiresMs = DEFAULT_ACTION_LIMITS.expiresMs }: Action,
    order: Order,
    key: string | undefined,
  ): Promise<ActionRequestEntity> {
    const request = await insertRecord(this.database.repository(ActionRequestEntity), {
      sessionId,
      key: key ?? null,
      name,
      title: this.redaction.text(`${name} ${describeArguments(order.values)}`.trim()),
      sealedOrder: this.redaction.seal(JSON.stringify(order)),
      tree,
      status: 'WAITING',
      requestedBy: currentActor().name,
      expiresAt: new Date(Date.now() + expiresMs),
    });
    await this.sessions.record(sessionId, {
      type: 'action.requested',
      summary: `Requested the action ${truncate(request.title, 200)}`,
      data: { requestId: request.id, tree, ...order },
    });
    return request;
  }
}

async function detailsOf(
  action: Action,
  { command, values }: Order,
  subject: ActionSubject,
): Promise<string> {
  const lifetime = formatDuration(action.expiresMs ?? DEFAULT_ACTION_LIMITS.expiresMs);
  return [
    command === null ? action.description : `It runs outside the sandbox, with all your rights:\n${command}`,
    action.approval === 'without-sandbox' &&
      'It runs the session’s code, with all your rights if there is no sandbox.',
    describeArguments(values),
    await action.explain?.(subject),
    `Allowing covers one use, on tree ${subject.session.tree.slice(0, 8)}, within ${lifetime} of the request.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
