import { formatDuration } from '@countersign/core';
import { randomUUID } from 'node:crypto';
import type { TurnHost, TurnOutcome, TurnRequest } from '../agent';
import type { Model, ModelReply } from '../models/model';
import { ModelFault } from '../models/model-fault';
import { AFTER_CUT, AFTER_EMPTY_REPLY, MOST_CUTS, MOST_EMPTY_REPLIES } from '../unfinished';
import { Caller } from './caller';
import { type LoopState, ourMessage, stateFor } from './loop-state';
import { makeCalls } from './make-calls';

const LONGEST_BACKOFF_MS = 60_000;
const CALL_CUT_OFF =
  'This call was cut off at your limit of output, so it was not made. Do the same in smaller calls.';

/** The built-in agent: calls the model, makes the tool calls that it asks for, and repeats until it replies. */
export async function runLoop(model: Model, turn: TurnRequest, host: TurnHost): Promise<TurnOutcome> {
  const state = stateFor(turn, (text) => host.redactor.redact(text));
  try {
    return await loop(model, turn, state, host);
  } catch (error) {
    if (!turn.signal.aborted && !(error instanceof ModelFault)) throw error;
    const outcome = error instanceof ModelFault ? afterFault(model, error, state, host) : null;
    await host.saveState(state);
    return outcome ?? { outcome: 'cancelled' };
  }
}

async function loop(model: Model, turn: TurnRequest, state: LoopState, host: TurnHost): Promise<TurnOutcome> {
  const fixed = { instructions: host.redactor.redact(turn.instructions), tools: await host.listTools() };
  const caller = new Caller(model, turn, fixed, host);
  for (;;) {
    const interruption = await makeCalls(state, host, turn.signal, model.settings.contextTokens);
    if (interruption) return interruption;
    await hearSteering(state, host);
    if (state.reply !== null) return { outcome: 'replied', reply: state.reply };
    if (state.steps >= model.settings.maxSteps) {
      const message = `${model.name} has made ${state.steps} calls without finishing.`;
      const nextAction = 'Split the work, or raise its maxSteps in config.yml.';
      return { outcome: 'failed', kind: 'STUCK', message, nextAction };
    }
    if (!(await host.mayGoOn())) return { outcome: 'waiting' };

    const reply = await caller.next(state);
    if (reply.ending === 'cut')
      host.emit({ type: 'notice', text: `${model.name} reached its limit of output.` });
    state.steps++;
    state.faults = [];
    takeIn(reply, state);
    await host.saveState(state);
  }
}

/** Only a whole reply that says something and calls nothing ends the turn. */
function takeIn({ text, toolCalls, ending }: ModelReply, state: LoopState): void {
  const isCut = ending === 'cut';
  state.pending = toolCalls.map((call) => ({ ...call, id: randomUUID() }));
  const lastCall = state.pending.at(-1);
  if (lastCall && isCut) lastCall.problem = CALL_CUT_OFF;
  const whole = state.unfinished.join('') + text;
  if (!isCut && (lastCall || whole.trim() !== '')) {
    state.reply = lastCall ? null : whole;
    state.unfinished = [];
    return;
  }
  state.unfinished.push(lastCall ? '' : text);
  if (state.unfinished.length >= (isCut ? MOST_CUTS : MOST_EMPTY_REPLIES)) throw neverFinished(isCut, state);
  if (!lastCall) state.messages.push(ourMessage(isCut ? AFTER_CUT : AFTER_EMPTY_REPLY));
}

function neverFinished(isCut: boolean, state: LoopState): ModelFault {
  const times = state.unfinished.splice(0).length;
  return isCut
    ? new ModelFault(`reached its limit of output ${times} times in a row.`, {
        kind: 'STUCK',
        nextAction: 'Raise its maxOutputTokens in config.yml, or split the work.',
      })
    : new ModelFault(`gave ${times} empty replies in a row.`, {
        kind: 'UNAVAILABLE',
        nextAction: 'Try again, or choose another model.',
      });
}

async function hearSteering(state: LoopState, host: TurnHost): Promise<void> {
  const said = await host.takeSteering();
  if (said.length === 0) return;
  state.messages.push({ role: 'user', content: host.redactor.redact(said.join('\n\n')) });
  state.reply = null;
  state.unfinished = [];
  await host.saveState(state);
}

function afterFault({ name }: Model, fault: ModelFault, state: LoopState, host: TurnHost): TurnOutcome {
  const { kind, nextAction, retries = 0, retryAfterMs } = fault.diagnosis;
  const message = `${name} ${fault.message}`;
  const earlier = state.faults.filter((one) => one === name).length;
  if (earlier >= retries) return { outcome: 'failed', kind, message, nextAction };
  state.faults.push(name);
  const waitMs = retryAfterMs ?? Math.min(1000 * 2 ** earlier, LONGEST_BACKOFF_MS);
  host.emit({ type: 'notice', text: `${message} It can be tried again in ${formatDuration(waitMs)}.` });
  return { outcome: 'waiting', until: new Date(Date.now() + waitMs), cause: message };
}
