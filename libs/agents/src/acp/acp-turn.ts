import type { PromptResponse } from '@agentclientprotocol/sdk/unstable';
import { formatDuration } from '@countersign/core';
import type { TurnHost, TurnOutcome, TurnRequest } from '../agent';
import type { AcpConnection, AcpEvent, PermissionEvent } from './acp-connection';
import type { AcpState } from './acp-state';
import { type AgentIdentity, crash, failure, refusal } from './failures';
import { decide, responseFor } from './permissions';
import { AFTER_DENIAL, openingPrompt, steeringPrompt } from './prompts';
import { Reporter } from './reporter';

const WAKE_MS = 200;
const LOOK_UP_MS = 1000;
const WIND_DOWN_MS = 3000;
const MOST_NUDGES = 3;

const CUT_SHORT = {
  max_tokens: 'ran out of tokens',
  max_turn_requests: 'reached its limit of model calls',
  refusal: 'refused the task',
  cancelled: 'gave up before it replied',
};

export interface TurnLimits extends AgentIdentity {
  silenceMs: number;
  timeoutMs: number;
}

/** `asking`: a permission request is left open on the connection. */
export type TurnEnd = TurnOutcome | { outcome: 'asking' };

/** Follows one connection until the turn ends or must wait. */
export class AcpTurn {
  private readonly reporter: Reporter;
  private readonly startedAt = Date.now();
  private heardAt = Date.now();
  private lookedUpAt = Date.now();
  private nudges = 0;
  /** What a person has said that the agent was interrupted for. */
  private unsent: string[] = [];
  /** The outcome is settled, and the agent gets a moment to stop by itself and store its conversation. */
  private ending: { outcome: TurnOutcome; by: number } | null = null;

  constructor(
    private readonly agent: TurnLimits,
    private readonly connection: AcpConnection,
    private readonly turn: TurnRequest,
    private readonly host: TurnHost,
    private readonly state: AcpState,
  ) {
    this.reporter = new Reporter(connection, host, state, turn.directory);
  }

  async follow(): Promise<TurnEnd> {
    for (;;) {
      const event = await this.connection.events.take(WAKE_MS);
      if (!this.ending && this.turn.signal.aborted) this.windDown({ outcome: 'cancelled' });
      const end = event && (await this.handle(event));
      if (event) this.heardAt = Date.now();
      if (end?.outcome === 'asking') return end;
      const isOverdue = this.ending !== null && Date.now() > this.ending.by;
      const outcome = end || isOverdue ? (this.ending?.outcome ?? end) : undefined;
      if (outcome) {
        await this.reporter.promptEnded();
        return outcome;
      }
      if (!this.ending) await this.supervise();
    }
  }

  private async handle(event: AcpEvent): Promise<TurnEnd | undefined> {
    const { process, isOpen } = this.connection;
    switch (event.type) {
      case 'opened':
        return this.ending?.outcome ?? this.begin(event.sessionId, event.remembers);
      case 'update':
        await this.reporter.update(event.update);
        return undefined;
      case 'permission':
        return this.permit(event);
      case 'stopped':
        await this.reporter.promptEnded(event.response);
        return this.ending?.outcome ?? this.stopped(event.response);
      case 'refused':
        // Some agents answer an interruption with an error.
        if (this.ending || this.unsent.length === 0) return refusal(this.agent, event.error);
        this.steer();
        return undefined;
      case 'exited':
        return crash(this.agent, event.how, process.complaints, isOpen);
    }
  }

  private async begin(sessionId: string, remembers: boolean): Promise<undefined> {
    const { state } = this;
    if (state.sessionId !== null && !remembers) {
      const text = `${this.agent.name} could not load the conversation, so it starts again from a recap.`;
      this.host.emit({ type: 'notice', text });
    }
    if (!remembers) state.costUsd = 0;
    await this.takeSteering();
    const prompt = openingPrompt(this.turn, state, remembers);
    state.sessionId = sessionId;
    state.turn.prompted = true;
    await this.host.saveState(state);
    this.send(prompt);
  }

  private async permit(event: PermissionEvent): Promise<TurnEnd | undefined> {
    const { toolCall, options } = event.request;
    const call = this.reporter.call(toolCall);
    const isInterrupted = this.ending !== null || this.unsent.length > 0;
    const decision = isInterrupted ? 'cancel' : await decide(call, this.turn, this.host, this.state);
    if (decision === 'waiting') {
      this.connection.events.putBack(event);
      return { outcome: 'asking' };
    }
    await this.host.saveState(this.state);
    this.connection.progress.gaveUpAtDenial = decision === 'deny';
    event.answer(responseFor(decision, options));
    return undefined;
  }

  private async stopped({ stopReason }: PromptResponse): Promise<TurnEnd | undefined> {
    const { reply, gaveUpAtDenial } = this.connection.progress;
    await this.takeSteering();
    if (this.unsent.length > 0) this.steer();
    else if (gaveUpAtDenial && this.nudges++ < MOST_NUDGES) this.send(AFTER_DENIAL);
    else return this.outcomeOf(stopReason, reply);
    return undefined;
  }

  private outcomeOf(stopReason: PromptResponse['stopReason'], reply: string): TurnOutcome {
    if (stopReason === 'end_turn') return { outcome: 'replied', reply: reply.trim() };
    const message = `${this.agent.name} ${CUT_SHORT[stopReason]}.`;
    return failure(
      'STUCK',
      message,
      'Its work is kept. Reword the prompt or split the work, then try again.',
    );
  }

  private async supervise(): Promise<void> {
    const { name, silenceMs, timeoutMs } = this.agent;
    const now = Date.now();
    const raise = (key: string): string =>
      `Its work is kept. Try again, or raise agents.${name}.${key} in config.yml.`;
    if (now - this.heardAt > silenceMs) {
      const message = `${name} sent nothing for ${formatDuration(silenceMs)}, so it was stopped.`;
      this.windDown(
        failure('SILENT', `${message}\n${this.connection.process.complaints}`.trim(), raise('silence')),
      );
    } else if (now - this.startedAt > timeoutMs) {
      this.windDown(
        failure('STUCK', `${name} was not done after ${formatDuration(timeoutMs)}.`, raise('timeout')),
      );
    } else if (now - this.lookedUpAt > LOOK_UP_MS && this.connection.isOpen) {
      this.lookedUpAt = now;
      if (!(await this.host.mayGoOn())) this.windDown({ outcome: 'waiting' });
      // ACP has no way to add to a prompt that is under way.
      else if (await this.takeSteering()) this.connection.interrupt();
    }
  }

  private async takeSteering(): Promise<boolean> {
    const messages = await this.host.takeSteering();
    if (messages.length === 0) return false;
    this.unsent.push(...messages);
    this.state.turn.steering.push(...messages);
    await this.host.saveState(this.state);
    return true;
  }

  private steer(): void {
    this.send(steeringPrompt(this.unsent));
  }

  private send(prompt: string): void {
    this.unsent = [];
    this.connection.prompt(this.host.redactor.redact(prompt));
  }

  private windDown(outcome: TurnOutcome): void {
    this.connection.interrupt();
    this.ending = { outcome, by: this.connection.isOpen ? Date.now() + WIND_DOWN_MS : 0 };
  }
}
