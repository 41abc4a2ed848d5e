import { createHash } from 'node:crypto';
import type { FilePart, ModelMessage, TextPart } from 'ai';
import type { Enclosures } from '../agent';
import { base64Of, quoted } from '../attachments';
import { mapParts } from '../models/messages';
import type { ModelRequest } from '../models/model';
import { estimateTokens } from '../models/usage';
import type { Entry, LoopState } from './loop-state';

/**
 * Turns saved messages into what is sent. Each request begins with the one before it, byte for byte: providers
 * cache by that prefix, and Claude refuses a thinking block whose prefix has changed.
 */
export class Prefix {
  constructor(
    private readonly model: string,
    private readonly fixed: Pick<ModelRequest, 'instructions' | 'tools'>,
    private readonly enclosures: readonly Enclosures[],
  ) {}

  get fixedTokens(): number {
    return estimateTokens([this.fixed.instructions, this.fixed.tools]);
  }

  messages(entries: readonly Entry[]): ModelMessage[] {
    const given = new Set(['']);
    return entries.map(({ turnId, ours, ...message }) => {
      const enclosed = this.enclosures.find((one) => one.turnId === turnId);
      if (!enclosed || message.role !== 'user' || typeof message.content !== 'string') return message;
      const text = given.has(enclosed.context)
        ? message.content
        : `${enclosed.context}\n\n${message.content}`;
      given.add(enclosed.context);
      const files = enclosed.attachments.flatMap(partsFor);
      return { role: 'user', content: files.length > 0 ? [...files, { type: 'text', text }] : text };
    });
  }

  /** The provider's own count as far as there is one, when that is more than our estimate. */
  tokens({ messages, last }: LoopState): number {
    const sent = this.messages(messages);
    const counted = last ? last.tokens + estimateTokens(sent.slice(last.length)) : 0;
    return Math.max(counted, this.fixedTokens + estimateTokens(sent));
  }

  /** Call it when a reply has been added. */
  note(state: LoopState, tokens: number): void {
    const { length } = state.messages;
    state.last = { model: this.model, length, digest: this.digest(state.messages), tokens };
  }

  /** Drops what a change has made invalid: of the model, the instructions, the tools, a memory or earlier messages. */
  mend(state: LoopState): void {
    const { last, messages } = state;
    if (last?.model === this.model && last.digest === this.digest(messages.slice(0, last.length))) return;
    state.messages = last?.model === this.model ? withoutBoundThinking(messages) : forAnyModel(messages);
    this.note(state, 0);
  }

  private digest(entries: readonly Entry[]): string {
    const { instructions, tools } = this.fixed;
    return createHash('sha256')
      .update(JSON.stringify([instructions, tools, this.messages(entries)]))
      .digest('base64');
  }
}

function partsFor(attachment: Enclosures['attachments'][number]): (TextPart | FilePart)[] {
  const { name: filename, mediaType } = attachment;
  const text = quoted(attachment);
  if (text !== null) return [{ type: 'text', text }];
  return [
    { type: 'text', text: `The attached file ${filename}:` },
    { type: 'file', filename, mediaType, data: base64Of(attachment) },
  ];
}

/** Other reasoning stays, because some servers refuse a call that comes back without it. */
function withoutBoundThinking(entries: readonly Entry[]): Entry[] {
  return mapParts(entries, (part) =>
    part.type === 'reasoning' && part.providerOptions?.['anthropic'] ? [] : part,
  );
}

/** No model takes another's reasoning or signatures. Nine letters and digits are an id that every one accepts. */
function forAnyModel(entries: readonly Entry[]): Entry[] {
  const counts = { 'tool-call': 0, 'tool-result': 0 };
  return mapParts(entries, (part) => {
    if (part.type === 'reasoning') return [];
    if (part.type === 'text') return { type: 'text', text: part.text };
    if (part.type !== 'tool-call' && part.type !== 'tool-result') return part;
    // Results come in the order of their calls.
    const toolCallId = `c${String(++counts[part.type]).padStart(8, '0')}`;
    return { ...part, toolCallId, providerOptions: undefined };
  });
}
