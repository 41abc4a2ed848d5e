import type { ModelMessage } from 'ai';

type Part = Exclude<ModelMessage['content'], string>[number];

export function partsOf({ content }: ModelMessage): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** Each part becomes what `change` returns, of the same role. A message that is left with none goes. */
export function mapParts<Message extends ModelMessage>(
  messages: readonly Message[],
  change: (part: Part) => Part | [],
): Message[] {
  return messages.flatMap((message) => {
    if (typeof message.content === 'string') return message;
    const content = partsOf(message).flatMap(change);
    return content.length > 0 ? { ...message, content } : [];
  });
}

/** What a part says in words. Empty for reasoning, a call or a file. */
export function wordsOf(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type !== 'tool-result') return '';
  return part.output.type === 'text' || part.output.type === 'error-text' ? part.output.value : '';
}
