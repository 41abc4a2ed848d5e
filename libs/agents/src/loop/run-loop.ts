import { formatDuration } from '@countersign/core';
import { randomUUID } from 'node:crypto';
import type { TurnHost, TurnOutcome, TurnRequest } from '../agent';
import type { Model, ModelReply, ModelRequest } from '../models/model';
import { ModelFault } from '../models/model-fault';
import { estimateTokens } from '../models/usage';
import { replyFormat } from '../reply-format';
import { fitContext } from './fit-context';
import { type LoopState, stateFor } from './loop-state';
import { makeCalls } from './make-calls';

const LONGEST_BACKOFF_MS = 60_000;

/** The built-in agent: calls the model, makes the tool calls that it asks for, and repeats until it replies. */
export async function runLoop(model: Model, turn: TurnRequest, host: TurnHost): Promise<TurnOutcome> {
  const state = stateFor(turn, (text) => host.redactor.redact(text));
  try {
    return await loop(model, await requestFor(turn, host), state, host);
  } catch (error) {
    if (!turn.signal.aborted && !(error instanceof ModelFault)) throw error;
    const outcome = error instanceof ModelFault ? afterFault(model, error, state, host) : null;
    await host.saveState(state);
    return outcome ?? { outcome: 'cancelled' };
  }
}

type Call = Omit<ModelRequest, 'messages'>;

async function requestFor(turn: TurnRequest, host: TurnHost): Promise<Call> {
  const { replySchema, signal } = turn;
  const parts = [turn.instructions, replyFormat(replySchema), turn.context];
  const instructions = host.redactor.redact(parts.filter(Boolean).join('\n\n'));
  return {
    instructions,
    tools: await host.listTools(),
    replySchema,
    signal,
    emit: (event) => host.emit(event),
  };
}

async function loop(model: Model, call: Call, state: LoopState, host: TurnHost): Promise<TurnOutcome> {
  for (;;) {
    const interruption = await makeCalls(state, host, call.signal);
    if (interruption) return interruption;
    await hearSteering(state, host);
    if (state.reply !== null) return { outcome: 'replied', reply: state.reply };
    if (state.steps >= model.settings.maxSteps) {
      const message = `${model.name} has made ${state.steps} calls without finishing.`;
      const nextAction = 'Split the work, or raise its maxSteps in config.yml.';
      return { outcome: 'failed', kind: 'STUCK', message, nextAction };
    }
    if (!(await host.mayGoOn())) return { outcome: 'waiting' };

    const reply = await callWithin(model.settings.contextTokens, model, call, state);
    if (reply.cutOff) host.emit({ type: 'notice', text: `${model.name} reached its limit of output.` });
    state.messages.push(...reply.messages);
    state.pending = reply.toolCalls.map((toolCall) => ({ ...toolCall, id: randomUUID() }));
    state.reply = state.pending.length === 0 ? reply.text : null;
    state.steps++;
    state.faults = [];
    await host.spend(reply.usage);
    await host.saveState(state);
  }
}

async function hearSteering(state: LoopState, host: TurnHost): Promise<void> {
  const said = await host.takeSteering();
  if (said.length === 0) return;
  state.messages.push({ role: 'user', content: host.redactor.redact(said.join('\n\n')) });
  state.reply = null;
  await host.saveState(state);
}

/** Our count of tokens is an estimate. When the server finds too many, half as many are tried. */
async function callWithin(tokens: number, model: Model, call: Call, state: LoopState): Promise<ModelReply> {
  const fixed = estimateTokens([call.instructions, call.tools]);
  state.messages = fitContext(state.messages, Math.max(tokens - fixed, tokens / 4));
  try {
    return await model.call({ ...call, messages: state.messages });
  } catch (error) {
    if (!(error instanceof ModelFault) || error.diagnosis.refused !== 'size') throw error;
    const size = estimateTokens(state.messages);
    state.messages = fitContext(state.messages, size / 2);
    if (estimateTokens(state.messages) >= size) throw error;
    call.emit({
      type: 'notice',
      text: `The conversation was too long for ${model.name}, and was shortened.`,
    });
    return callWithin(tokens, model, call, state);
  }
}

function afterFault({ name }: Model, fault: ModelFault, state: LoopState, host: TurnHost): TurnOutcome {
  const { kind, nextAction, retries = 0, retryAfterMs } = fault.diagnosis;
  const message = `${name} ${fault.message}`;
  const earlier = state.faults.filter((one) => one === name).length;
  if (earlier >= retries) return { outcome: 'failed', kind, message, nextAction };
  state.faults.push(name);
  const waitMs = retryAfterMs ?? Math.min(1000 * 2 ** earlier, LONGEST_BACKOFF_MS);
  host.emit({ type: 'notice', text: `${message} It can be tried again in ${formatDuration(waitMs)}.` });
  return { outcome: 'waiting', until: new Date(Date.now() + waitMs) };
}
