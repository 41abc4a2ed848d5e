/** The Bot API's limit, in UTF-16 units once the markup is taken out. */
const MESSAGE_LENGTH = 4096;

export interface ChatAnswer {
  answer: string;
  comment: string | null;
}

/** A heading in bold and a body, as HTML messages that each fit. Splitting first keeps an entity from being cut. */
export function telegramMessages(heading: string, body: string): string[] {
  const parts = split([heading, body].filter(Boolean).join('\n'));
  return parts.map((part, index) => {
    const bold = index === 0 ? part.slice(0, heading.length) : '';
    return `${bold && `<b>${escapeHtml(bold)}</b>`}${escapeHtml(part.slice(bold.length))}`;
  });
}

/** Reads a reply to a question: an option, `option: comment`, or any other text as it is. */
export function readChatAnswer(text: string, options: readonly string[]): ChatAnswer {
  const [, first = '', rest = ''] = /^([^:\n]+)[:\n]([^]*)$/.exec(text.trim()) ?? [];
  const option = options.find((one) => one.toLowerCase() === first.trim().toLowerCase());
  return option === undefined
    ? { answer: text.trim(), comment: null }
    : { answer: option, comment: rest.trim() || null };
}

function split(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > MESSAGE_LENGTH) {
    const lineEnd = rest.lastIndexOf('\n', MESSAGE_LENGTH - 1) + 1;
    const splitsPair = /[\uD800-\uDBFF]/.test(rest.charAt(MESSAGE_LENGTH - 1));
    const end = lineEnd > MESSAGE_LENGTH / 2 ? lineEnd : MESSAGE_LENGTH - Number(splitsPair);
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  // Telegram refuses a message of white space alone.
  return [...parts, rest].filter((part) => part.trim() !== '');
}

function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
