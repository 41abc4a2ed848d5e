import type { PromptResponse, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { boundedOutput } from '../tools';
import type { Spending, TranscriptEvent } from '../transcript';
import { usageOfCall, usageOfResponse } from './reported-usage';
import { describeCall, outputOf } from './tool-calls';

const CHARACTERS_PER_TOKEN = 4;
const RETRY_CAUSE = /\[Retry \d+\/\d+\] (\w+)/;

export function hasEnded({ status }: ToolCallUpdate): boolean {
  return status === 'completed' || status === 'failed';
}

/** What the agent has done so far, put together from its updates. */
export class Progress {
  /** What its session is set to, where it says. */
  model: string | undefined;
  /** Its model's last stream never came to an end. */
  brokeOff = false;
  /** It has said nothing since a denial. Some agents take one for the end of the prompt. */
  gaveUpAtDenial = false;
  /** Why Gemini CLI last tried its model again, when that was a refusal. */
  refusedAs: string | undefined;
  /** The last call of its model that it has counted in this prompt. */
  lastCall: { tokens: number; isFollowedByText: boolean } | undefined;
  private said = '';
  private replyIsOver = false;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private uncounted = { sent: 0, received: 0 };
  private countsAsItGoes = false;

  /** Its last message. What comes before a tool call is commentary, and no reply. */
  get reply(): string {
    return this.replyIsOver ? '' : this.said;
  }

  /** `soFar`: the start of a reply that was cut off, which the agent is asked to go on with. */
  beginPrompt(text: string, soFar: string): void {
    this.said = soFar;
    this.replyIsOver = false;
    this.brokeOff = false;
    this.lastCall = undefined;
    this.refusedAs = undefined;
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
    if (this.lastCall) this.lastCall.isFollowedByText = true;
    this.said = this.reply + text;
    this.replyIsOver = false;
    this.gaveUpAtDenial = false;
  }

  /** Gemini CLI marks a stream that it tries again, and sends its usage only after one that came to an end. */
  watchRetries(update: SessionUpdate): void {
    if (update.sessionUpdate === 'usage_update') {
      this.brokeOff = false;
      this.lastCall = { tokens: update.used, isFollowedByText: false };
    }
    if (update.sessionUpdate === 'tool_call') this.refusedAs = undefined;
    if (update.sessionUpdate !== 'agent_thought_chunk') return;
    const cause = update.content.type === 'text' ? RETRY_CAUSE.exec(update.content.text)?.[1] : undefined;
    if (cause) this.refusedAs = cause.endsWith('_BLOCKED') ? cause : undefined;
    if (update._meta?.['retry'] !== true) return;
    this.brokeOff = true;
    this.replyIsOver = true;
  }

  usageOfUpdate(update: SessionUpdate): Spending | null {
    if ('content' in update) this.uncounted.received += JSON.stringify(update.content ?? '').length;
    const usage = usageOfCall(update);
    this.countsAsItGoes ||= usage !== null;
    return usage && { model: this.model, ...usage };
  }

  /** Where the agent gives no count, the text is measured, so that a token budget still stops it. */
  usageOfPrompt(response?: PromptResponse): Spending[] {
    const { sent, received } = this.uncounted;
    this.uncounted = { sent: 0, received: 0 };
    if (this.countsAsItGoes || sent + received === 0) return [];
    const reported = response ? usageOfResponse(response) : [];
    const [inputTokens, outputTokens] = [sent, received].map((length) =>
      Math.ceil(length / CHARACTERS_PER_TOKEN),
    );
    return (reported.length > 0 ? reported : [{ inputTokens, outputTokens }]).map((usage) => ({
      model: this.model,
      ...usage,
    }));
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
