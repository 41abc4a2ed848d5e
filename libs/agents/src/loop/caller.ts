import type { TurnHost, TurnRequest } from '../agent';
import type { Model, ModelReply, ModelRequest } from '../models/model';
import { ModelFault } from '../models/model-fault';
import { estimateTokens } from '../models/usage';
import { compacted, shortenedUnseen, SUMMARY_INSTRUCTIONS } from './compaction';
import type { LoopState } from './loop-state';
import { Prefix } from './prefix';

/** The reply needs room too, and our count is an estimate. */
const FULL = 0.9;
const LEAST_GAIN = 0.2;
const AFTER_REFUSAL = 0.75;

/** Gets a conversation's next reply from a model. It makes room when that is needed, and puts each call on record. */
export class Caller {
  private readonly prefix: Prefix;
  private limit: number;
  /** What making room last left. When a long prompt keeps that high, a summary at every step would not help. */
  private least = 0;

  constructor(
    private readonly model: Model,
    private readonly turn: TurnRequest,
    private readonly fixed: Pick<ModelRequest, 'instructions' | 'tools'>,
    private readonly host: TurnHost,
  ) {
    const { provider, model: id, contextTokens } = model.settings;
    this.prefix = new Prefix(`${model.name} ${provider} ${id}`, fixed, [...turn.earlier, turn]);
    this.limit = contextTokens;
  }

  /** Adds the reply to the state's messages, unless it says nothing. Throws a `ModelFault` for one that cannot be used. */
  async next(state: LoopState): Promise<ModelReply> {
    if (this.prefix.tokens(state) > Math.max(this.limit * FULL, this.least + this.limit * LEAST_GAIN)) {
      await this.makeRoom(state);
      this.least = this.prefix.tokens(state);
    }
    const reply = await this.callWithinLimit(state);
    if (reply.text.trim() !== '' || reply.toolCalls.length > 0) state.messages.push(...reply.messages);
    // Reasoning counts as output, and most of it is not read again.
    this.prefix.note(state, reply.usage.inputTokens + estimateTokens(reply.messages));
    for (const warning of reply.warnings.filter((one) => !state.warned.includes(one))) {
      state.warned.push(warning);
      this.host.emit({ type: 'notice', text: `${this.model.name}: ${warning}` });
    }
    return reply;
  }

  private async callWithinLimit(state: LoopState): Promise<ModelReply> {
    this.prefix.mend(state);
    try {
      return await this.call({
        ...this.fixed,
        messages: this.prefix.messages(state.messages),
        replySchema: this.turn.replySchema,
        emit: (event) => this.host.emit(event),
      });
    } catch (error) {
      if (!(error instanceof ModelFault) || error.diagnosis.refused !== 'size') throw error;
      this.limit = Math.min(this.limit, this.prefix.tokens(state)) * AFTER_REFUSAL;
      if (!(await this.makeRoom(state))) throw error;
      return this.callWithinLimit(state);
    }
  }

  /** False when nothing could give way. */
  private async makeRoom(state: LoopState): Promise<boolean> {
    const estimate = estimateTokens(state.messages);
    // Instructions, tools and enclosures stay, and the provider may count more than we do.
    const scale = this.prefix.tokens(state) / this.prefix.tokens({ ...state, last: null });
    const staying = this.prefix.tokens({ ...state, last: null }) - estimate;
    const room = Math.max(this.limit / scale - staying, this.limit / scale / 4);
    const messages = await compacted(state, room, (record) => this.summarise(record));
    if (estimateTokens(messages) >= estimate) return false;
    for (const { toolName, input } of shortenedUnseen(state.messages, messages))
      await this.host.noteShortened(toolName, input);
    state.messages = messages;
    this.prefix.mend(state);
    await this.host.saveState(state);
    this.host.emit({
      type: 'notice',
      text: `The context of ${this.model.name} was full, so its earlier steps were summarised.`,
    });
    return true;
  }

  /** A request of its own, which fits when the conversation does not, and holds no enclosure that must not be saved. */
  private async summarise(record: string): Promise<string> {
    try {
      const { text } = await this.call({
        instructions: SUMMARY_INSTRUCTIONS,
        messages: [{ role: 'user', content: record }],
        tools: [],
        replySchema: null,
        emit: () => undefined,
      });
      return this.host.redactor.redact(text);
    } catch (error) {
      // A fault that passes is waited out. After any other, the end of the record stands in.
      if (!(error instanceof ModelFault) || error.diagnosis.retries) throw error;
      return '';
    }
  }

  private async call(request: Omit<ModelRequest, 'signal'>): Promise<ModelReply> {
    const reply = await this.model.call({ ...request, signal: this.turn.signal });
    await this.host.spend(reply.usage);
    if (reply.ending instanceof ModelFault) throw reply.ending;
    return reply;
  }
}
