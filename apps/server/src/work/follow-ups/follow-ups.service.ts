import { CountersignError, FOLLOW_UP_INSTRUCTIONS, followUpPrompt, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { AttachmentsService } from '../../agents/attachments/attachments.service';
import type { TurnEntity } from '../../agents/conversations/conversation.entity';
import { ConversationsService } from '../../agents/conversations/conversations.service';
import { type NewTurn, TurnsService } from '../../agents/conversations/turns.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { AgentsService } from '../../base/settings/agents.service';
import { Database } from '../../platform/database/database';
import { requireText } from '../../platform/input';
import { JournalEntryEntity } from '../../platform/journal/journal.entity';
import type { Locked } from '../../platform/journal/lock';
import type { FollowUpInput, FollowUpModel } from './follow-up.model';

export const FOLLOW_UP_DRIVER = 'follow-up';

/** A person's side of the conversation with a session's agent. */
@Injectable()
export class FollowUpsService {
  constructor(
    private readonly database: Database,
    private readonly sessions: SessionsService,
    private readonly agents: AgentsService,
    private readonly conversations: ConversationsService,
    private readonly turns: TurnsService,
    private readonly attachments: AttachmentsService,
  ) {}

  async followUp({ sessionId, message, attachments: files, ...choice }: FollowUpInput): Promise<TurnEntity> {
    requireText(message, 'message', 'Say what the agent should do.');
    const attachments = await this.attachments.accept((await this.sessions.get(sessionId)).projectId, files);
    return this.sessions.withLock(sessionId, (session) =>
      this.send(session, message, { ...choice, attachments }),
    );
  }

  /** Steers the turn that is under way, or starts the next. */
  async send(
    session: Locked<SessionEntity>,
    message: string,
    extras: Pick<NewTurn, 'agent' | 'model' | 'effort' | 'attachments'> = {},
  ): Promise<TurnEntity> {
    const last = await this.turnOf(session);
    await this.requireRecipient(session, last, extras.agent ?? null);
    if (last && !last.endedAt) {
      if (!extras.model && !extras.effort) return this.turns.steer(last.id, message, extras.attachments);
      const refusal = `${last.agent} is still at work, and a model or an effort goes only with a new prompt. Wait, or stop it with \`countersign session cancel ${shortId(session.id)}\`.`;
      throw new CountersignError('CONFLICT', refusal);
    }
    const { id: sessionId, projectId, prompt: goal } = session;
    await this.sessions.setDriver(sessionId, FOLLOW_UP_DRIVER);
    return this.turns.start({
      scope: { owner: sessionAggregate(sessionId), projectId, sessionId, runId: null, workPackageId: null },
      role: 'developer',
      ...extras,
      conversationId: last?.conversationId,
      instructions: FOLLOW_UP_INSTRUCTIONS,
      prompt: followUpPrompt(goal, last, message),
      access: 'write',
    });
  }

  async describe(session: SessionEntity): Promise<FollowUpModel & { turn: TurnEntity | null }> {
    const turn = await this.turnOf(session);
    const state = { turn, working: session.driver === FOLLOW_UP_DRIVER && session.status === 'OPEN' };
    try {
      const agent = await this.requireRecipient(session, turn, null);
      const takesReviews = turn !== null || (await this.wasStartedByPerson(session));
      return { ...state, agent, refusal: null, takesReviews };
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { ...state, agent: null, refusal: error.message, takesReviews: false };
    }
  }

  /** The developer's or planner's turn that is under way, or else the developer's last. */
  async turnOf({ id: sessionId }: SessionEntity): Promise<TurnEntity | null> {
    const unfinished = await this.turns.unfinished({ sessionId });
    const [underWay] = unfinished
      .filter(({ role }) => role === 'developer' || role === 'planner')
      .sort((one, other) => one.position - other.position);
    if (underWay) return underWay;
    const conversation = (await this.conversations.list({ ownerId: sessionId })).findLast(
      ({ role, depth }) => role === 'developer' && depth === 0,
    );
    return conversation ? ((await this.conversations.turnsOf(conversation.id)).at(-1) ?? null) : null;
  }

  private async requireRecipient(
    session: SessionEntity,
    last: TurnEntity | null,
    agent: string | null,
  ): Promise<string> {
    requireOpen(session);
    const id = shortId(session.id);
    if (last && !last.endedAt) {
      if (agent === null || agent === last.agent) return last.agent;
      const message = `${last.agent} is still at work. Stop it first, with \`countersign session cancel ${id}\`.`;
      throw new CountersignError('CONFLICT', message);
    }
    if (session.driver !== null && session.driver !== FOLLOW_UP_DRIVER) {
      const message = `The ${session.driver} drives session ${id}, and has no agent at work that could take a message. Wait until it ends, or cancel it.`;
      throw new CountersignError('CONFLICT', message);
    }
    const earlier = last && (await this.conversations.get(last.conversationId)).requestedAgent;
    return (await this.agents.candidates('developer', agent ?? earlier, last?.agent))[0].name;
  }

  /** An outside agent or an orchestrator answers the reviews of a session that it started. */
  private async wasStartedByPerson({ id }: SessionEntity): Promise<boolean> {
    const start = await this.database
      .repository(JournalEntryEntity)
      .findOneBy({ aggregateKind: 'session', aggregateId: id, sequence: 1 });
    return start?.actorKind === 'person';
  }
}
