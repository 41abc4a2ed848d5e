import { truncate } from '@countersign/core';
import type { ModelMessage } from 'ai';
import { estimateTokens } from '../models/usage';

/** Making more room than is needed keeps the start of the conversation, and so the provider's cache, stable. */
const FILL_AFTER_TRIMMING = 0.7;
const OLD_OUTPUT_LENGTH = 200;

/**
 * Shortens a conversation to about `limit` tokens. Old tool output gives way first, then old steps, and then the
 * newest output. What a person said is never touched, and a call is never parted from its result.
 */
export function fitContext(messages: readonly ModelMessage[], limit: number): ModelMessage[] {
  const groups = grouped(messages);
  let size = estimateTokens(messages);
  if (size <= limit) return [...messages];
  const target = limit * FILL_AFTER_TRIMMING;
  const newest = groups.findLastIndex(([first]) => first?.role === 'assistant');
  const replace = (index: number, change: (group: ModelMessage[]) => ModelMessage[]): void => {
    const group = groups[index] ?? [];
    if (group[0]?.role !== 'assistant') return;
    groups[index] = change(group);
    size += estimateTokens(groups[index]) - estimateTokens(group);
  };
  for (let index = 0; index < newest && size > target; index++)
    replace(index, (group) => clipped(group, OLD_OUTPUT_LENGTH));
  for (let index = 0; index < newest && size > target; index++) replace(index, () => []);
  for (let length = limit * 2; length >= OLD_OUTPUT_LENGTH && size > limit; length /= 2)
    replace(newest, (group) => clipped(group, Math.floor(length)));
  return groups.flat();
}

function grouped(messages: readonly ModelMessage[]): ModelMessage[][] {
  const groups: ModelMessage[][] = [];
  for (const message of messages) {
    if (message.role === 'tool') groups.at(-1)?.push(message);
    else groups.push([message]);
  }
  return groups;
}

function clipped(group: readonly ModelMessage[], length: number): ModelMessage[] {
  const note = '\n[Shortened to make room. Make the call again if you need more.]';
  return group.map((message) => {
    if (message.role !== 'tool') return message;
    const content = message.content.map((part) => {
      if (part.type !== 'tool-result') return part;
      const { output } = part;
      if (output.type !== 'text' && output.type !== 'error-text') return part;
      if (output.value.length <= length + note.length) return part;
      return { ...part, output: { ...output, value: truncate(output.value, length) + note } };
    });
    return { ...message, content };
  });
}
