import { truncate } from '../text/wording';

/** A few of these fit in a tool's output, which is then never cut through a quote. */
const LONGEST_QUOTE = 2000;
const QUOTE = /\[memory ([\da-f-]{36})\][^]*?(?:\[\/memory\]|$)/g;

/** A memory's text between marks that no JSON escaping changes, so that it can be found and erased in a transcript. */
export function quoteMemory({ id, text }: { id: string; text: string }): string {
  return `[memory ${id}] ${truncate(text.replaceAll('[/memory]', '[memory]'), LONGEST_QUOTE)} [/memory]`;
}

export function withoutQuotes(text: string, memoryIds: ReadonlySet<string>): string {
  return text.replace(QUOTE, (quote, id: string) => (memoryIds.has(id) ? '[a forgotten memory]' : quote));
}
