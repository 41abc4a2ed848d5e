import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CountersignError } from '../../errors';

/** What is left of bytes that were saved in another encoding. */
const MISREAD = /[\0\uFFFD]/;
export const WRONG_ENCODING =
  'The file is not UTF-8, or UTF-16 with a byte order mark, so some of it cannot be read. Save it as UTF-8.';

/** For a file whose reader refuses what was misread only where that matters, such as outside comments. */
export function decodeUserFile(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** For a file in which every character counts. */
export function decodeUserText(fileName: string, bytes: Uint8Array): string {
  const text = decodeUserFile(bytes);
  const line = text.split('\n').findIndex((one) => MISREAD.test(one)) + 1;
  if (line === 0) return text;
  throw new CountersignError('BAD_INPUT', `${fileName}, line ${line}: ${WRONG_ENCODING}`);
}
