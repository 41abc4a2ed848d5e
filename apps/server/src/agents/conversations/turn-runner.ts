import type { TurnFailureKind, TurnHost, TurnOutcome } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { EncryptedFiles } from '../../base/sessions/encrypted-files';
import { AgentsService, type Candidate } from '../../base/settings/agents.service';
import { SettingsService } from '../../base/settings/settings.service';
import { actAs } from '../../platform/auth/actor';
import { Redaction } from '../../platform/redaction';
import { BackgroundCommands } from '../tools/built-in/background-commands';
import { AgentCalls } from './agent-calls';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService, scopeOf } from './conversations.service';
import { DiffSittings, type Sitting } from './diff-sittings';
import { TranscriptWriter } from './transcript-writer';
import { TranscriptsService } from './transcripts.service';
import { TurnDirectories } from './turn-directories';
import { TurnHooks } from './turn-hooks';
import { type ActiveTurn, TurnHosts } from './turn-hosts';
import { TurnInputs } from './turn-inputs';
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
    private readonly encrypted: EncryptedFiles,
    private readonly agents: AgentsService,
    private readonly conversations: ConversationsService,
    private readonly transcripts: TranscriptsService,
    private readonly records: TurnRecords,
    private readonly hooks: TurnHooks,
    private readonly directories: TurnDirectories,
    private readonly hosts: TurnHosts,
    private readonly inputs: TurnInputs,
    private readonly sittings: DiffSittings,
    private readonly calls: AgentCalls,
    private readonly background: BackgroundCommands,
  ) {}

  async run(turn: TurnEntity, signal: AbortSignal): Promise<TurnResult> {
    const conversation = await this.conversations.get(turn.conversationId);
    const scope = scopeOf(conversation);
    if (!(await this.hooks.mayGoOn(turn.id, scope))) return { outcome: 'paused' };
    const candidates = await this.agents.candidates(turn.role, conversation.requestedAgent, turn.agent);
    const transcript = new TranscriptWriter(
      this.redaction,
      (entries) => this.transcripts.write(turn, entries),
      (text) => this.encrypted.areNamedIn(scope.sessionId, text),
    );
    const { problem } = await this.settings.read();
    if (problem !== null)
      transcript.emit({ type: 'notice', text: `Using the last valid settings. ${problem}` });
    const directory = await this.directories.open(turn, scope, signal);
    try {
      const result = await this.firstInReach({ turn, scope, directory, transcript, signal }, candidates);
      // Nothing may write after the turn's last checkpoint.
      if (result.outcome !== 'waiting' && result.outcome !== 'paused') await this.background.stopAll(turn.id);
      return result;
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
    soonest?: { candidate: Candidate; delay: Extract<TurnOutcome, { until: Date }> },
  ): Promise<TurnResult> {
    const result = await this.give(active, candidate);
    const delay = result.outcome === 'waiting' && result.until ? result : undefined;
    const failure = result.outcome === 'failed' && isOutOfReach(result) ? result : undefined;
    const cause = delay?.cause ?? failure?.message;
    if (cause === undefined) return result;
    await this.calls.fail(active.turn, cause);
    const wait = delay && (!soonest || delay.until < soonest.delay.until) ? { candidate, delay } : soonest;
    const [next, ...rest] = others;
    if (!next && !wait) return result;

    const plan = next ? `Falling back from ${candidate.name} to ${next.name}.` : '';
    const text = `${failure?.message ?? ''} ${plan}`.trim();
    if (text) active.transcript.emit({ type: 'notice', text });
    if (next) return this.firstInReach(active, [next, ...rest], wait);
    await this.records.assign(active.turn, wait?.candidate ?? candidate);
    return wait?.delay ?? result;
  }

  private async give(active: ActiveTurn, candidate: Candidate): Promise<TurnResult> {
    const { turn, directory, signal } = active;
    const { conversationId, access, replySchema, begunBy } = turn;
    // Models share their record of a conversation, so one goes on where another stopped.
    const stateKey = candidate.kind === 'MODEL' ? 'models' : `agent ${candidate.name}`;
    const resumed = begunBy.includes(stateKey);
    const { requestedModel: model, requestedEffort: effort } = await this.conversations.get(conversationId);
    const agent = await this.agents.create(candidate.name, turn.role, { model, effort });
    const hasNewFiles = await this.inputs.watchFiles(turn.id);
    const told = await this.inputs.for(active);
    await this.records.assign(turn, { name: candidate.name, model: model ?? candidate.model });
    signal.throwIfAborted();
    if (!resumed) await this.records.update(turn, { begunBy: [...begunBy, stateKey] });

    let paused = false as boolean;
    const sit = async ({ addition, aside }: Sitting): Promise<TurnOutcome> => {
      const plain = this.hosts.hostFor(active, aside ?? stateKey);
      const host: TurnHost = {
        ...plain,
        mayGoOn: async () => !(paused = !(await plain.mayGoOn())) && !(await hasNewFiles()),
        ...(aside !== undefined && { takeSteering: () => Promise.resolve([]) }),
      };
      const state = await this.conversations.loadState(conversationId, aside ?? stateKey);
      const request = { ...told, conversationId, resumed, access, state, directory: directory.path, signal };
      const prompt = told.prompt + addition;
      return agent.takeTurn({ ...request, prompt, replySchema: aside ? null : replySchema }, host);
    };
    const outcome = await actAs({ kind: 'agent', name: candidate.name }, () =>
      // A model reads a long diff with a tool.
      candidate.kind === 'MODEL' ? sit({ addition: '' }) : this.sittings.hold(active, sit),
    );
    // One that was out of reach has not begun, and may be tried afresh after a wait.
    if (isOutOfReach(outcome)) await this.records.update(turn, { begunBy });
    return outcome.outcome === 'waiting' && paused ? { outcome: 'paused' } : outcome;
  }
}
