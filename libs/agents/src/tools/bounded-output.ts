/** What one tool call may add to a model's context. */
export const OUTPUT_LENGTH = 30_000;

/** Keeps the start and the end of a long text, where a command says what it does and how it ended. */
export function boundedOutput(text: string, length = OUTPUT_LENGTH): string {
  if (text.length <= length) return text;
  const kept = length - 60;
  const head = Math.floor(kept / 3);
  const gap = `\n[${text.length - kept} characters left out]\n`;
  return `${text.slice(0, head)}${gap}${text.slice(head - kept)}`.toWellFormed();
}
