import type { PromptResponse, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import { boundedOutput } from '../tools';
import type { TranscriptEvent, Usage } from '../transcript';
import { describeCall, outputOf } from './tool-calls';

const CHARACTERS_PER_TOKEN = 4;

const count = z.number().int().nonnegative();
/** Qwen Code reports each model call beside a message. */
const callUsageSchema = z.object({ usage: z.object({ inputTokens: count, outputTokens: count }) });
/** Gemini CLI reports a prompt beside its response. */
const quotaSchema = z.object({
  quota: z.object({ token_count: z.object({ input_tokens: count, output_tokens: count }) }),
});

export function hasEnded({ status }: ToolCallUpdate): boolean {
  return status === 'completed' || status === 'failed';
}

/** What the agent has done so far, put together from its updates. */
export class Progress {
  /** Its last message: what comes before a tool call is commentary. */
  reply = '';
  /** It has said nothing since a denial. Some agents take one for the end of the prompt. */
  gaveUpAtDenial = false;
  private replyIsOver = false;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private uncounted = { sent: 0, received: 0 };
  private countsAsItGoes = false;

  beginPrompt(text: string): void {
    this.reply = '';
    this.gaveUpAtDenial = false;
    this.uncounted.sent += text.length;
  }

  /** An update, and a permission request too, names only what has changed. */
  merge(update: ToolCallUpdate): ToolCallUpdate {
    const changed = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const earlier = this.calls.get(update.toolCallId);
    const _meta = { ...earlier?._meta, ...update._meta };
    const call = { ...earlier, ...Object.fromEntries(changed), _meta, toolCallId: update.toolCallId };
    this.calls.set(update.toolCallId, call);
    if (!earlier) this.replyIsOver = true;
    return call;
  }

  /** The calls that never ended. They are forgotten. */
  takeUnfinished(): ToolCallUpdate[] {
    const unfinished = [...this.calls.values()].filter((call) => !hasEnded(call));
    this.calls.clear();
    return unfinished;
  }

  hear(text: string): void {
    if (this.replyIsOver && text.trim() === '') return;
    this.reply = this.replyIsOver ? text : this.reply + text;
    this.replyIsOver = false;
    this.gaveUpAtDenial = false;
  }

  usageOfUpdate(update: SessionUpdate): Usage | null {
    if ('content' in update) this.uncounted.received += JSON.stringify(update.content ?? '').length;
    const usage = callUsageSchema.safeParse(update._meta).data?.usage;
    this.countsAsItGoes ||= usage !== undefined;
    return usage ? { ...usage, costUsd: null } : null;
  }

  /** Where the agent gives no count, the text is measured, so that a token budget still stops it. */
  usageOfPrompt(response?: PromptResponse): Usage {
    const { sent, received } = this.uncounted;
    this.uncounted = { sent: 0, received: 0 };
    const tokens = (input: number, output: number): Usage => ({
      inputTokens: Math.ceil(input),
      outputTokens: Math.ceil(output),
      costUsd: null,
    });
    if (this.countsAsItGoes) return tokens(0, 0);
    const usage = response?.usage;
    const cached = (usage?.cachedReadTokens ?? 0) + (usage?.cachedWriteTokens ?? 0);
    if (usage?.totalTokens) return tokens(usage.inputTokens + cached, usage.outputTokens);
    const quota = quotaSchema.safeParse(response?._meta).data?.quota.token_count;
    if (quota?.input_tokens) return tokens(quota.input_tokens, quota.output_tokens);
    return tokens(sent / CHARACTERS_PER_TOKEN, received / CHARACTERS_PER_TOKEN);
  }
}

export function callEvent(call: ToolCallUpdate, callId: string, directory: string): TranscriptEvent {
  const { title, command, details } = describeCall(call, directory);
  const input = command ?? details;
  const output = hasEnded(call) ? outputOf(call) : undefined;
  return {
    type: 'tool_call',
    callId,
    status: hasEnded(call) ? (call.status === 'completed' ? 'succeeded' : 'failed') : 'running',
    title,
    // At its end, the call's content is its result.
    ...(input && input !== output ? { input: boundedOutput(input) } : {}),
    ...(output ? { output: boundedOutput(output) } : {}),
  };
}
