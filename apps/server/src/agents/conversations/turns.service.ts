import type { Tuning, Usage } from '@countersign/agents';
import {
  type Attachment,
  CountersignError,
  requireRole,
  shortId,
  statusInWords,
  storableJson,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In, IsNull } from 'typeorm';
import { QuestionsService } from '../../base/questions/questions.service';
import { requireOpen, SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { AgentsService } from '../../base/settings/agents.service';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { attachedLine, AttachmentsService } from '../attachments/attachments.service';
import { ConversationEntity, TurnEntity } from './conversation.entity';
import {
  type ConversationFilter,
  ConversationsService,
  NO_TOKENS,
  type UsageFilter,
} from './conversations.service';
import { TranscriptsService } from './transcripts.service';
import { type Budget, type ContextProvider, TurnHooks } from './turn-hooks';
import { TurnRecords } from './turn-records';

/** Its model and effort last for the conversation, until others are given or an agent is named. */
export interface NewTurn extends Partial<Tuning> {
  scope: WorkScope;
  role: string;
  /** Default: what the conversation was given before, else what fills the role. */
  agent?: string | null;
  /** Default: a new conversation. */
  conversationId?: string | null;
  instructions: string;
  prompt: string;
  /** Besides those of its run, requirement or work package. */
  attachments?: readonly Attachment[];
  unreadDiffParts?: TurnEntity['unreadDiffParts'];
  access: TurnEntity['access'];
  /** For `read`. Default: the session's latest checkpoint, else the target branch. */
  commit?: string;
  replySchema?: TurnEntity['replySchema'];
  /** False denies whatever would need a person. */
  mayAsk?: boolean;
  delegation?: Pick<ConversationEntity, 'parentTurnId' | 'parentKey' | 'depth'>;
}

const FRESH = { status: 'QUEUED', paused: false, woken: false, job: 0, attempt: 0 } as const;

/** How other features put an agent to work. */
@Injectable()
export class TurnsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly agents: AgentsService,
    private readonly attachments: AttachmentsService,
    private readonly conversations: ConversationsService,
    private readonly transcripts: TranscriptsService,
    private readonly records: TurnRecords,
    private readonly hooks: TurnHooks,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(SESSION_ENDED, async ({ id }) => {
      for (const turn of await this.records.unfinished(id)) await this.cancel(turn.id);
    });
    this.journal.subscribe(['turn.finished'], async (owner, { data }) => {
      for (const question of await this.questions.openUnder(owner))
        if (question.turnId === data.turnId)
          await this.questions.withdraw(question, 'The agent that asked has stopped.');
    });
    const news = ['question.answered', 'question.withdrawn', 'question.expired', 'turn.finished'] as const;
    this.journal.subscribe(news, async (lock) => {
      for (const turn of await this.records.unfinished(lock.id))
        if (turn.status === 'RUNNING' || turn.waitingFor === 'ANSWER')
          await this.records.wake(lock.guard(turn));
    });
  }

  get(id: string): Promise<TurnEntity> {
    return this.records.get(id);
  }

  /** With those that were delegated, which an orchestrator did not start itself. */
  async unfinished(filter: ConversationFilter): Promise<TurnEntity[]> {
    const conversationId = In((await this.conversations.list(filter)).map(({ id }) => id));
    return this.database.repository(TurnEntity).findBy({ conversationId, endedAt: IsNull() });
  }

  usage(filter: UsageFilter): Promise<Usage> {
    return this.conversations.usage(filter);
  }

  /** It is asked before each model call and each outside agent's turn. Call this in `onModuleInit`. */
  addBudget(budget: Budget): void {
    this.hooks.budgets.push(budget);
  }

  /** Call it in `onModuleInit`. */
  addContext(provider: ContextProvider): void {
    this.hooks.providers.push(provider);
  }

  /** Joins the caller's transaction. The turn's end is recorded on the owner as `turn.finished`. */
  start(request: NewTurn): Promise<TurnEntity> {
    return this.journal.withLock(request.scope.owner, async (lock) => {
      const commit = await this.commitFor(request);
      const { conversation, model } = await this.conversationFor(request);
      const turn = await insertRecord(this.database.repository(TurnEntity), {
        ...FRESH,
        conversationId: conversation.id,
        ownerId: conversation.ownerId,
        role: conversation.role,
        agent: conversation.agent,
        model,
        instructions: this.redaction.text(request.instructions),
        prompt: this.redaction.text(requireText(request.prompt, 'prompt', 'Say what the agent should do.')),
        access: request.access,
        commit,
        replySchema: storableJson(request.replySchema ?? null),
        mayAsk: request.mayAsk ?? true,
        begunBy: [],
        steering: [],
        unreadDiffParts: request.unreadDiffParts ?? null,
        ...NO_TOKENS,
      });
      const { projectId, sessionId } = conversation;
      await this.attachments.keep({ projectId, sessionId, ownerId: turn.id }, request.attachments ?? []);
      await this.transcripts.add(turn, 'PROMPT', turn.prompt);
      await this.records.announce(turn, 'turn.started', 'was given a prompt.');
      await this.records.enqueue(lock.guard(turn));
      return turn;
    });
  }

  /** This, `pause` and `resume` also reach what the turn has delegated, and leave a finished turn as it is. */
  cancel(id: string): Promise<TurnEntity> {
    return this.withDelegates(id, (turn) => this.records.moveTo(turn, 'CANCELLED'));
  }

  /** A model stops before its next call, and an ACP agent at once. A command goes on to its reply. */
  pause(id: string): Promise<TurnEntity> {
    return this.withDelegates(id, (turn) => this.records.update(turn, { paused: true }));
  }

  resume(id: string): Promise<TurnEntity> {
    return this.withDelegates(id, async (turn) => {
      await this.records.update(turn, { paused: false });
      await this.records.wake(turn);
    });
  }

  steer(id: string, said: string, files: readonly Attachment[] = []): Promise<TurnEntity> {
    const words = requireText(said, 'message', 'Write what the agent should know.');
    const text = this.redaction.text(files.length > 0 ? `${words}\n\n${attachedLine(files)}` : words);
    return this.records.withLock(id, async (turn) => {
      if (turn.endedAt) {
        const message = `Turn ${shortId(turn.id)} has ended (${statusInWords(turn.status)}). Send a new prompt.`;
        throw new CountersignError('CONFLICT', message);
      }
      if (files.length > 0) {
        const { projectId, sessionId } = await this.conversations.get(turn.conversationId);
        await this.attachments.keep({ projectId, sessionId, ownerId: turn.id }, files);
        // An agent gets its files as it starts, so it stops for them and must go on at once.
        if (turn.status === 'RUNNING') await this.records.wake(turn);
      }
      await this.transcripts.add(turn, 'STEERING', text);
      await this.records.announce(turn, 'turn.steered', 'was sent a message.');
      return this.records.update(turn, { steering: [...turn.steering, text] });
    });
  }

  private withDelegates(
    id: string,
    act: (turn: Locked<TurnEntity>) => Promise<unknown>,
  ): Promise<TurnEntity> {
    return this.records.withLock(id, async (turn) => {
      if (!turn.endedAt) await act(turn);
      const delegated = await this.database.repository(ConversationEntity).findBy({ parentTurnId: turn.id });
      for (const conversation of delegated)
        for (const child of await this.conversations.turnsOf(conversation.id))
          await this.withDelegates(child.id, act);
      return turn;
    });
  }

  private async commitFor({ scope, access, commit }: NewTurn): Promise<string | null> {
    const session = scope.sessionId === null ? null : await this.sessions.get(scope.sessionId);
    if (access === 'read') return commit ?? session?.commit ?? null;
    if (!session) throw new Error('A turn that writes needs a session.');
    requireOpen(session);
    return null;
  }

  private async conversationFor(
    request: NewTurn,
  ): Promise<{ conversation: ConversationEntity; model: string | null }> {
    const repository = this.database.repository(ConversationEntity);
    const known = request.conversationId
      ? await this.idleConversation(request.conversationId, request)
      : null;
    const role = requireRole(request.role);
    const kept = request.agent ? null : known;
    const chosen = await this.agents.choose(
      role,
      {
        agent: request.agent ?? known?.requestedAgent,
        model: request.model ?? kept?.requestedModel,
        effort: request.effort ?? kept?.requestedEffort,
      },
      known?.agent,
    );
    const [{ name: agent, model }] = await this.agents.candidates(role, chosen.agent, known?.agent);
    const choice = {
      role,
      agent,
      requestedAgent: chosen.agent,
      requestedModel: chosen.model,
      requestedEffort: chosen.effort,
    };
    if (known) return { conversation: await updateRecord(repository, known, choice), model };
    const { owner, projectId, sessionId, runId, workPackageId } = request.scope;
    const scope = { ownerKind: owner.kind, ownerId: owner.id, projectId, sessionId, runId, workPackageId };
    const values = { ...scope, ...choice, revision: 0, depth: 0, ...request.delegation };
    return { conversation: await insertRecord(repository, values), model };
  }

  private async idleConversation(id: string, { scope }: NewTurn): Promise<ConversationEntity> {
    const conversation = await this.conversations.get(id);
    if (conversation.ownerId !== scope.owner.id) {
      const message = `Conversation ${shortId(id)} belongs to another ${conversation.ownerKind}. Start a new one.`;
      throw new CountersignError('CONFLICT', message);
    }
    const unfinished = await this.records.unfinished(conversation.ownerId);
    if (!unfinished.some((turn) => turn.conversationId === conversation.id)) return conversation;
    throw new CountersignError(
      'CONFLICT',
      `The ${conversation.role} is still at work. Wait, or cancel its turn.`,
    );
  }
}
