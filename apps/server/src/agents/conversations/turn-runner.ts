import type { TurnFailureKind, TurnHost, TurnOutcome } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { AgentsService, type Candidate } from '../../base/settings/agents.service';
import { SettingsService } from '../../base/settings/settings.service';
import { actAs } from '../../platform/auth/actor';
import { Redaction } from '../../platform/redaction';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService, scopeOf } from './conversations.service';
import { TranscriptWriter } from './transcript-writer';
import { TranscriptsService } from './transcripts.service';
import { TurnDirectories } from './turn-directories';
import { TurnHooks } from './turn-hooks';
import { type ActiveTurn, TurnHosts } from './turn-hosts';
import { TurnRecords } from './turn-records';

export type TurnResult = TurnOutcome | { outcome: 'paused' };

/** These say nothing about the task, so another agent may well do it. */
const OUT_OF_REACH: readonly TurnFailureKind[] = ['RATE_LIMITED', 'SIGN_IN', 'UNAVAILABLE'];

function isOutOfReach(result: TurnResult): boolean {
  return result.outcome === 'failed' && OUT_OF_REACH.includes(result.kind);
}

/** Gives a turn to its agent, or to the next one that may fill the role. It leaves the turn's status alone. */
@Injectable()
export class TurnRunner {
  constructor(
    private readonly redaction: Redaction,
    private readonly settings: SettingsService,
    private readonly agents: AgentsService,
    private readonly conversations: ConversationsService,
    private readonly transcripts: TranscriptsService,
    private readonly records: TurnRecords,
    private readonly hooks: TurnHooks,
    private readonly directories: TurnDirectories,
    private readonly hosts: TurnHosts,
  ) {}

  async run(turn: TurnEntity, signal: AbortSignal): Promise<TurnResult> {
    const conversation = await this.conversations.get(turn.conversationId);
    const scope = scopeOf(conversation);
    if (!(await this.hooks.mayGoOn(turn.id, scope))) return { outcome: 'paused' };
    const candidates = await this.agents.candidates(turn.role, conversation.requestedAgent, turn.agent);
    const transcript = new TranscriptWriter(this.redaction, (entries) =>
      this.transcripts.write(turn, entries),
    );
    const { problem } = await this.settings.read();
    if (problem !== null)
      transcript.emit({ type: 'notice', text: `Using the last valid settings. ${problem}` });
    const directory = await this.directories.open(turn, scope, signal);
    try {
      return await this.firstInReach({ turn, scope, directory, transcript, signal }, candidates);
    } finally {
      await actAs({ kind: 'agent', name: turn.agent }, () =>
        Promise.all([directory.release(), transcript.end()]),
      );
    }
  }

  /** With none in reach, the turn waits for the first that said when to come back. */
  private async firstInReach(
    active: ActiveTurn,
    [candidate, ...others]: [Candidate, ...Candidate[]],
    soonest?: { candidate: Candidate; until: Date },
  ): Promise<TurnResult> {
    const result = await this.give(active, candidate);
    const until = result.outcome === 'waiting' ? result.until : undefined;
    const failure = result.outcome === 'failed' && isOutOfReach(result) ? result : undefined;
    if (!until && !failure) return result;
    const wait = until && (!soonest || until < soonest.until) ? { candidate, until } : soonest;
    const [next, ...rest] = others;
    if (!next && !wait) return result;

    const plan = next ? `Falling back from ${candidate.name} to ${next.name}.` : '';
    const text = `${failure?.message ?? ''} ${plan}`.trim();
    if (text) active.transcript.emit({ type: 'notice', text });
    if (next) return this.firstInReach(active, [next, ...rest], wait);
    await this.records.assign(active.turn, wait?.candidate ?? candidate);
    return { outcome: 'waiting', until: wait?.until };
  }

  private async give(active: ActiveTurn, candidate: Candidate): Promise<TurnResult> {
    const { turn, scope, directory, signal } = active;
    const { conversationId, instructions, prompt, access, replySchema, begunBy } = turn;
    // Models share their record of a conversation, so one goes on where another stopped.
    const stateKey = candidate.kind === 'MODEL' ? 'models' : `agent ${candidate.name}`;
    const resumed = begunBy.includes(stateKey);
    const agent = await this.agents.create(candidate.name, turn.role);
    const context = this.redaction.text(await this.hooks.contextFor(turn, scope));
    const state = await this.conversations.loadState(conversationId, stateKey);
    const history = (await this.conversations.turnsOf(conversationId)).flatMap((one) =>
      one.reply === null ? [] : [{ prompt: one.prompt, reply: one.reply }],
    );
    await this.records.assign(turn, candidate);
    signal.throwIfAborted();
    if (!resumed) await this.records.update(turn, { begunBy: [...begunBy, stateKey] });

    let paused = false as boolean;
    const plain = this.hosts.hostFor(active, stateKey);
    const host: TurnHost = { ...plain, mayGoOn: async () => !(paused = !(await plain.mayGoOn())) };
    const request = { conversationId, instructions, context, prompt, history, resumed, access, state };
    const outcome = await actAs({ kind: 'agent', name: candidate.name }, () =>
      agent.takeTurn({ ...request, turnId: turn.id, directory: directory.path, replySchema, signal }, host),
    );
    // One that was out of reach has not begun, and may be tried afresh after a wait.
    if (isOutOfReach(outcome)) await this.records.update(turn, { begunBy });
    return outcome.outcome === 'waiting' && paused ? { outcome: 'paused' } : outcome;
  }
}
