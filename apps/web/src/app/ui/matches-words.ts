/** Whether the text holds each of the typed words, in any order and any case. */
export function matchesWords(text: string, typed: string): boolean {
  const lowered = text.toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lowered.includes(word));
}
