import { truncate } from '@countersign/core';
import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { TurnHost, TurnOutcome } from '../agent';
import type { ToolOutcome } from '../tool-call';
import { type LoopState, type PendingCall, resultMessage } from './loop-state';

const MAX_REPEATS = 4;
const SUCCESSES_REMEMBERED = 100;

const subjectSchema = z.object({ command: z.string(), path: z.string(), pattern: z.string() }).partial();

/** Makes the pending calls in order. Null when all have their result and the model may go on. */
export async function makeCalls(
  state: LoopState,
  host: TurnHost,
  signal: AbortSignal,
): Promise<TurnOutcome | null> {
  for (const call of [...state.pending]) {
    signal.throwIfAborted();
    const result = await makeCall(call, host);
    if (result.outcome === 'waiting') return { outcome: 'waiting' };
    const succeeded = result.outcome === 'succeeded';
    const output = host.redactor.redact(result.output);
    host.emit({ type: 'tool_call', callId: call.id, status: result.outcome, output });
    state.pending.shift();
    state.messages.push(resultMessage(call, succeeded, output));
    const repeats = countRepeats(state, call, succeeded);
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

function makeCall({ id, name, input, problem }: PendingCall, host: TurnHost): Promise<ToolOutcome> {
  const { command, pattern, path } = subjectSchema.safeParse(input).data ?? {};
  const title = truncate(host.redactor.redact(`${name} ${command ?? pattern ?? path ?? ''}`.trim()), 200);
  const shown = JSON.stringify(host.redactor.redactJson(input), null, 2);
  host.emit({ type: 'tool_call', callId: id, status: 'running', title, input: shown });
  return problem === null
    ? host.callTool(id, name, input)
    : Promise.resolve({ outcome: 'failed', output: problem });
}

/** A test that fails again after a new edit is not a repeat. After reading the same file again, it is. */
function countRepeats(state: LoopState, { name, input }: PendingCall, succeeded: boolean): number {
  const digest = createHash('sha256')
    .update(JSON.stringify([name, input]))
    .digest('base64');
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
