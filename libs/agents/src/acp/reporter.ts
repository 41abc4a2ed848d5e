import type { PromptResponse, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import type { TurnHost } from '../agent';
import type { AcpConnection } from './acp-connection';
import type { AcpState } from './acp-state';
import { sessionFailureIn } from './failures';
import { callEvent, hasEnded } from './progress';
import { mayWrite, titleOf } from './tool-calls';

const CALLS_IN_RECAP = 30;

/** Puts what an agent does on record: the transcript, its usage and checkpoints. */
export class Reporter {
  constructor(
    private readonly connection: AcpConnection,
    private readonly host: TurnHost,
    private readonly state: AcpState,
    private readonly directory: string,
  ) {}

  async update(update: SessionUpdate): Promise<void> {
    const { progress } = this.connection;
    progress.watchRetries(update);
    const usage = progress.usageOfUpdate(update);
    if (usage) await this.host.spend(usage);
    if (update.sessionUpdate === 'agent_message_chunk' || update.sessionUpdate === 'agent_thought_chunk') {
      if (update.content.type !== 'text' || update.content.text === '') return;
      const type = update.sessionUpdate === 'agent_message_chunk' ? 'message' : 'thought';
      if (type === 'message') progress.hear(update.content.text);
      this.host.emit({ type, text: update.content.text });
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const call = this.call(update);
      if (hasEnded(update)) await this.callEnded(call);
    } else if (update.sessionUpdate === 'plan') {
      const entries = update.entries.map(({ content, status }) => ({ text: content, status }));
      this.host.emit({ type: 'plan', entries });
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      await this.cost(update.cost.amount);
    } else if (update.sessionUpdate === 'session_info_update') {
      const text = sessionFailureIn(update._meta)?.title;
      if (text) this.host.emit({ type: 'notice', text });
    }
  }

  /** Returns all that is known of the call. */
  call(update: ToolCallUpdate): ToolCallUpdate {
    const call = this.connection.progress.merge(update);
    // Some agents count their calls from one in each process.
    this.host.emit(callEvent(call, `${this.connection.id} ${call.toolCallId}`, this.directory));
    return call;
  }

  /** With no response, the prompt was cut short. */
  async promptEnded(response?: PromptResponse): Promise<void> {
    const { progress } = this.connection;
    for (const call of progress.takeUnfinished()) this.call({ ...call, status: 'failed', content: [] });
    for (const usage of progress.usageOfPrompt(response)) await this.host.spend(usage);
  }

  private async callEnded(call: ToolCallUpdate): Promise<void> {
    const { turn } = this.state;
    const title = this.host.redactor.redact(titleOf(call, this.directory));
    turn.done = [...turn.done, `${title} (${call.status ?? ''})`].slice(-CALLS_IN_RECAP);
    turn.rateLimits = 0;
    this.state.hasAnswered = true;
    await this.host.saveState(this.state);
    if (mayWrite(call)) await this.host.checkpoint(title);
  }

  private async cost(total: number): Promise<void> {
    // Some agents count from zero again when a session is loaded.
    const costUsd = total < this.state.costUsd ? total : total - this.state.costUsd;
    this.state.costUsd = total;
    if (costUsd > 0) await this.host.spend({ costUsd, model: this.connection.progress.model });
  }
}
