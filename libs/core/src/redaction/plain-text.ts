import { secretsInSettings } from './environment';
import { looksGenerated, MIN_SECRET_LENGTH } from './secret-values';

/** What only opens a block or a section, sets a switch or has no word in it would be masked all over and hides nothing. */
const STRUCTURE =
  /^\S+\s?[:{[(]$|^\[[\w.-]+\]$|^\S+\s?[:=]\s?(true|false|null),?$|^-----(BEGIN|END) |^[^\p{L}\p{N}]*$/u;
const BETWEEN_WORDS = /[\s"'`,;:=()<>[\]{}]+/;

/** What would give an encrypted file away: each line, and the values that someone may quote alone. */
export function secretsInPlainText(text: string): string[] {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line.length >= MIN_SECRET_LENGTH && !STRUCTURE.test(line));
  const generated = text.split(BETWEEN_WORDS).filter(looksGenerated);
  return [...new Set([...lines, ...secretsInSettings(text), ...generated])];
}
