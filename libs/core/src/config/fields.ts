import { z } from 'zod';
import { parseDuration } from '../text/duration';

/** Node's timers fire at once when given more than about 24.8 days. */
const LONGEST_DURATION_MS = 24 * 86_400_000;
const BYTES_PER_UNIT: Readonly<Record<string, number>> = { k: 1024, m: 1024 ** 2, g: 1024 ** 3 };

/** A command, path or name. Pasted from a web page it may hold no-break spaces, which a shell does not split on. */
export const textField = z
  .string()
  .overwrite((text) => text.replaceAll('\u00A0', ' '))
  .trim()
  .refine((text) => text !== '', 'is empty. Fill it in or remove it.')
  .refine((text) => !/^[“‘].*[”’]$/s.test(text), 'is in curly quotes. Replace them with straight ones.');

export const countField = z.number().int().positive();

export const urlField = z.url({
  protocol: /^https?$/,
  error: 'Give a URL that starts with http:// or https://',
});

export const variableNameField = z
  .string()
  .refine(
    (name) => /^[A-Za-z_]\w*$/.test(name),
    'must be the name of an environment variable, not its value.',
  );

/** A provider's prefix before a random part, or a long run that mixes letters with digits or with both cases. */
function looksLikeKey(name: string): boolean {
  const isRandom = (part: string): boolean =>
    /[A-Za-z]/.test(part) && (/\d/.test(part) || (part.match(/[a-z][A-Z]/g) ?? []).length > 4);
  const [prefix = '', ...rest] = name.split('_');
  if (/^(?:[cg]?sk|[pr]k|hf|r8|fw|xai|pplx|gh[opsu]|whsec|cs)$/.test(prefix) && isRandom(rest.join('')))
    return true;
  return [prefix, ...rest].some((part) => part.length >= 20 && isRandom(part));
}

/** Names the variable that holds a secret. Many keys would pass for a name, and a name is shown to everyone. */
export const secretVariableField = variableNameField.refine(
  (name) => !looksLikeKey(name),
  'looks like the key itself. Put the key in an environment variable of the server, and give that variable’s name.',
);

/** "10m", read as milliseconds. */
export const durationField = z.string().transform((text, context) => {
  const ms = parseDuration(text);
  if (ms && ms <= LONGEST_DURATION_MS) return ms;
  context.addIssue('must be a duration with a unit, such as 90s, 10m or 1h, above zero and at most 24d.');
  return z.NEVER;
});

/** A number of bytes, or "64MB". */
export const sizeField = z.union([z.number(), z.string()]).transform((size, context) => {
  const [, amount, unit = ''] =
    /^(\d+(?:\.\d+)?)\s*(?:([kmg])i?)?b?$/.exec(String(size).trim().toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * (BYTES_PER_UNIT[unit] ?? 1));
  if (bytes > 0 && Number.isSafeInteger(bytes)) return bytes;
  context.addIssue('must be a size above zero, such as 16kB, 64MB or 1GB.');
  return z.NEVER;
});
