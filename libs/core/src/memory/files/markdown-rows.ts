import { plainText } from '../../text/plain-text';
import type { RawRow } from './memory-row';

const BULLET = /^(\s*)(?:[-*+•–]|\d{1,9}[.)])(?:\s+(?:\[[ xX]\]\s+)?(.*))?$/;
const FENCE = /^\s*(?:```|~~~)/;
const BREAK = /^\s{0,3}(?:#{1,6}(?:\s|$)|(?:[-*_]\s*){3,}$)/;
/** Front matter and comments. */
const HIDDEN = /^---\n(?=\w+:)[^]*?\n---(?=\n|$)|^[ \t]*<!--[^]*?-->/gm;

interface Item {
  label: string;
  indent: number;
  text: string;
}

/**
 * Each outermost bullet is one memory, with all that continues it or is nested in it: a nested bullet rarely
 * makes sense alone. Headings, paragraphs and code between the lists are skipped.
 */
export function markdownRows(name: string, markdown: string): RawRow[] {
  const items: Item[] = [];
  let open: Item | undefined;
  let inCode = false;
  let afterBlank = false;
  // A list that was copied from a terminal or a web page.
  const plain = plainText(markdown).replaceAll('\u00A0', ' ');
  const lines = plain.replace(HIDDEN, (hidden) => hidden.replace(/[^\n]/g, '')).split('\n');
  for (const [index, line] of lines.entries()) {
    const content = line.trim();
    const indent = line.length - line.trimStart().length;
    const isFence = FENCE.test(line);
    const bullet = inCode || BREAK.test(line) ? null : BULLET.exec(line.trimEnd());
    if (content === '') {
      afterBlank = true;
      continue;
    }
    if (open && indent > open.indent + (bullet ? 1 : 0)) {
      open.text += (bullet || inCode || isFence || afterBlank ? '\n' : ' ') + content;
    } else if (bullet) {
      open = { label: `${name}, line ${index + 1}`, indent, text: bullet[2] ?? '' };
      items.push(open);
    } else if (open && !afterBlank && !isFence && !BREAK.test(line)) open.text += ` ${content}`;
    else open = undefined;
    if (isFence) inCode = !inCode;
    afterBlank = false;
  }
  return items.filter(({ text }) => text !== '').map(({ label, text }) => ({ label, value: text }));
}
