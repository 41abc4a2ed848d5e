import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Colour is data until it is written, so all text can be made harmless in one place. */
export type Line = string | { style: Style; content: Line } | Line[];

export function paint(style: Style, content: Line): Line {
  return { style, content };
}

export function render(line: Line, colour: boolean): string {
  if (typeof line === 'string') return harmless(line);
  if (Array.isArray(line)) return line.map((part) => render(part, colour)).join('');
  const text = render(line.content, colour);
  return colour ? styleText(line.style, text, { validateStream: false }) : text;
}

/** Control characters could repaint the terminal, and direction marks could reorder what a reviewer reads. */
function harmless(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter);
}

export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s*[\n\r\t]\s*/g, ' ').trim();
}

/** `TIMED_OUT` becomes `timed out`. */
export function words(constant: string): string {
  return constant.toLowerCase().replaceAll('_', ' ');
}

/** A heading with its indented lines, or nothing when there are none. */
export function section(heading: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : ['', paint('bold', heading), ...lines.map((line) => ['  ', line])];
}

export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function localTime(timestamp: string): string {
  // Sweden writes dates as ISO 8601 does, which sorts and is unambiguous.
  return new Date(timestamp).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
}
