import { truncate } from '@countersign/core';
import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { TurnHost, TurnOutcome } from '../agent';
import { estimateTokens } from '../models/usage';
import type { ToolOutcome } from '../tool-call';
import { boundedOutput } from '../tools/bounded-output';
import { type LoopState, ourMessage, type PendingCall, resultMessage } from './loop-state';

const MAX_REPEATS = 4;
const SUCCESSES_REMEMBERED = 100;
const FAILURES_REMEMBERED = 5;
/** More output than this from one step would have to be shortened before the model had seen it. */
const STEP_SHARE = 0.25;
const NO_ROOM = 'Not made, because the results before it are so long. Make this call again.';

const subjectSchema = z
  .object({ command: z.string(), path: z.string(), pattern: z.string(), question: z.string() })
  .partial();

/** Makes the pending calls in order. Null when all have their result and the model may go on. */
export async function makeCalls(
  state: LoopState,
  host: TurnHost,
  signal: AbortSignal,
  contextTokens: number,
): Promise<TurnOutcome | null> {
  for (const call of [...state.pending]) {
    signal.throwIfAborted();
    if (tokensOfStep(state) > contextTokens * STEP_SHARE) {
      state.messages.push(...state.pending.splice(0).map((late) => resultMessage(late, false, NO_ROOM)));
      showPictures(state);
      await host.saveState(state);
      break;
    }
    const result = await makeCall(call, host);
    if (result.outcome === 'waiting') return { outcome: 'waiting' };
    const succeeded = result.outcome === 'succeeded';
    const output = host.redactor.redact(result.output);
    host.emit({ type: 'tool_call', callId: call.id, status: result.outcome, output });
    state.pending.shift();
    state.messages.push(resultMessage(call, succeeded, output));
    if (result.picture) state.pictures.push(result.picture);
    if (state.pending.length === 0) showPictures(state);
    remember(state, call, succeeded, output);
    const repeats = countRepeats(state, digestOf(call), succeeded);
    await host.saveState(state);
    if (repeats >= MAX_REPEATS) {
      const message = `The model made the same failing ${call.name} call ${repeats} times: ${truncate(output, 500)}`;
      return {
        outcome: 'failed',
        kind: 'STUCK',
        message,
        nextAction: 'Give it a hint, or choose another model.',
      };
    }
  }
  return null;
}

function tokensOfStep({ messages }: LoopState): number {
  return estimateTokens(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1));
}

function titleOf({ name, input }: PendingCall): string {
  const { command, pattern, path, question } = subjectSchema.safeParse(input).data ?? {};
  return `${name} ${command ?? pattern ?? path ?? question ?? ''}`.trim();
}

function digestOf({ name, input }: PendingCall): string {
  return createHash('sha256')
    .update(JSON.stringify([name, input]))
    .digest('base64');
}

/** Chat Completions takes no image in a result, so each goes in a message of its own. */
function showPictures(state: LoopState): void {
  const files = state.pictures.splice(0).map((picture) => ({ type: 'file' as const, ...picture }));
  if (files.length > 0)
    state.messages.push(ourMessage([{ type: 'text', text: 'What you asked to see:' }, ...files]));
}

function remember(state: LoopState, call: PendingCall, succeeded: boolean, output: string): void {
  const digest = digestOf(call);
  const text = `${truncate(titleOf(call), 300)}: ${boundedOutput(output, 600)}`;
  const others = state.openFailures.filter((one) => one.digest !== digest);
  state.openFailures = succeeded ? others : [...others, { digest, text }].slice(-FAILURES_REMEMBERED);
  if (succeeded && call.name === 'ask_operator') state.answers.push(text);
}

function makeCall(call: PendingCall, host: TurnHost): Promise<ToolOutcome> {
  const { id, name, input, problem } = call;
  const title = truncate(host.redactor.redact(titleOf(call)), 200);
  const shown = JSON.stringify(host.redactor.redactJson(input), null, 2);
  host.emit({ type: 'tool_call', callId: id, status: 'running', title, input: shown });
  return problem === null
    ? host.callTool(id, name, input)
    : Promise.resolve({ outcome: 'failed', output: problem });
}

/** A test that fails again after a new edit is not a repeat. After reading the same file again, it is. */
function countRepeats(state: LoopState, digest: string, succeeded: boolean): number {
  if (!succeeded) {
    state.failed.push(digest);
  } else if (state.succeeded.includes(digest)) {
    state.failed = state.failed.filter((one) => one !== digest);
  } else {
    state.succeeded = [...state.succeeded.slice(1 - SUCCESSES_REMEMBERED), digest];
    state.failed = [];
  }
  return state.failed.filter((one) => one === digest).length;
}
