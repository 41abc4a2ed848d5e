import type { PromptResponse } from '@agentclientprotocol/sdk/unstable';
import { CountersignError, formatDuration } from '@countersign/core';
import type { TurnHost, TurnOutcome, TurnRequest } from '../agent';
import { base64Of } from '../attachments';
import { AFTER_CUT, AFTER_EMPTY_REPLY, MOST_CUTS, MOST_EMPTY_REPLIES } from '../unfinished';
import type { AcpConnection, AcpEvent, PermissionEvent, PromptExtras } from './acp-connection';
import type { AcpState } from './acp-state';
import {
  type AgentIdentity,
  crash,
  failure,
  type Failure,
  failureFor,
  failureOfFinish,
  failureOfStop,
  refusal,
} from './failures';
import { decide, responseFor } from './permissions';
import { AFTER_DENIAL, instructionsBesides, openingPrompt, steeringPrompt } from './prompts';
import { Reporter } from './reporter';

const WAKE_MS = 200;
const LOOK_UP_MS = 1000;
const WIND_DOWN_MS = 3000;
const MOST_NUDGES = 3;

export interface TurnLimits extends AgentIdentity {
  silenceMs: number;
  timeoutMs: number;
}

/** `asking`: a permission request is left open on the connection. */
export type TurnEnd = Exclude<TurnOutcome, { outcome: 'failed' }> | Failure | { outcome: 'asking' };

/** Follows one connection until the turn ends or must wait. */
export class AcpTurn {
  private readonly reporter: Reporter;
  private opening: PromptExtras & { text: string } = { text: '' };
  private readonly startedAt = Date.now();
  private heardAt = Date.now();
  private lookedUpAt = Date.now();
  /** How often it was prompted to go on, by the cause. */
  private readonly nudges = { denial: 0, empty: 0, cut: 0 };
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
        if (event.error instanceof CountersignError && event.error.code === 'BAD_INPUT')
          return failure('UNAVAILABLE', `${this.agent.name} ${event.error.message}`, 'Then try again.');
        if (this.ending) return this.ending.outcome;
        // Some agents answer an interruption with an error.
        if (this.unsent.length === 0) return this.goOnAfter(refusal(this.agent, event.error));
        return this.steer();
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
    if (!remembers) Object.assign(state, { costUsd: 0, hasAnswered: false });
    const isBriefed = state.hasAnswered;
    await this.takeSteering();
    const { turn, connection } = this;
    const instructions = await instructionsBesides(connection.process.protections.loadsItself, turn);
    const attachments = isBriefed ? turn.attachments : connection.files.all;
    const prompt = openingPrompt(
      { ...turn, instructions },
      state,
      isBriefed,
      connection.files.describe(attachments),
    );
    const images = attachments
      .filter(({ mediaType }) => connection.seesImages && mediaType.startsWith('image/'))
      .map((image) => ({ type: 'image' as const, mimeType: image.mediaType, data: base64Of(image) }));
    state.sessionId = sessionId;
    state.turn.prompted = true;
    await this.host.saveState(state);
    this.opening = { text: prompt, images };
    this.send(prompt, { images });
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

  private async stopped(response: PromptResponse): Promise<TurnEnd | undefined> {
    const { reply, gaveUpAtDenial, brokeOff, refusedAs } = this.connection.progress;
    const mayHideFailure = response.stopReason === 'end_turn' && !brokeOff && this.unsent.length === 0;
    const reason = mayHideFailure ? await this.connection.takeFinishReason() : undefined;
    const problem = failureOfFinish(this.agent, reason) ?? failureOfStop(this.agent, response);
    await this.takeSteering();
    if (this.unsent.length > 0) return this.steer();
    if (gaveUpAtDenial && !problem?.remedy && this.nudges.denial++ < MOST_NUDGES) this.send(AFTER_DENIAL);
    else if (problem) return this.goOnAfter(problem);
    else if (brokeOff) return failureFor(this.agent, 'outage', 'Its stream ended early.');
    else if (reply.trim() !== '') return { outcome: 'replied', reply: reply.trim() };
    else if (refusedAs) return failureFor(this.agent, 'policy', `It ended with "${refusedAs}".`);
    else if (++this.nudges.empty < MOST_EMPTY_REPLIES) this.askAgain();
    else {
      const message = `${this.agent.name} gave ${this.nudges.empty} empty replies. Some agents do so when their model refuses.`;
      return failure('UNAVAILABLE', message, 'Its work is kept. Reword the prompt, or choose another agent.');
    }
    return undefined;
  }

  /** An agent may take a prompt that got no answer out of its conversation, and then a mere reminder would stand alone. */
  private askAgain(): void {
    const { text, images } = this.state.turn.done.length === 0 ? this.opening : { text: '', images: [] };
    this.send([text, AFTER_EMPTY_REPLY].filter(Boolean).join('\n\n'), { images });
  }

  private goOnAfter(problem: Failure): TurnEnd | undefined {
    if (problem.remedy !== 'continue' || ++this.nudges.cut >= MOST_CUTS) return problem;
    this.host.emit({ type: 'notice', text: `${this.agent.name} reached its limit of output.` });
    this.send(AFTER_CUT, { soFar: this.connection.progress.reply });
    return undefined;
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
      await this.connection.process.protections.finishRecord?.tidy?.();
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

  /** The state has the messages, so after a wait the next process gets them. */
  private async steer(): Promise<TurnEnd | undefined> {
    if (!(await this.host.mayGoOn())) return { outcome: 'waiting' };
    this.send(steeringPrompt(this.unsent));
    return undefined;
  }

  private send(prompt: string, extras: PromptExtras = {}): void {
    this.unsent = [];
    this.connection.prompt(this.host.redactor.redact(prompt), extras);
  }

  private windDown(outcome: TurnOutcome): void {
    this.connection.interrupt();
    this.ending = { outcome, by: this.connection.isOpen ? Date.now() + WIND_DOWN_MS : 0 };
  }
}
