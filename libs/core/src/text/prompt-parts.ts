export function section(heading: string, body: string | null): string {
  return body ? `## ${heading}\n${body}` : '';
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** The fence is longer than any in the text, so quoted text cannot pose as a section of the prompt. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function joined(parts: readonly string[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
