import { CountersignError } from '../errors';
import { toByteText } from './byte-text';

/** Git looks at as many bytes to decide the same question. */
const SNIFFED_BYTES = 8000;

/** Starts that no text file has. */
const CERTAIN_SIGNATURES = {
  '\x89PNG': 'PNG image',
  '\xFF\xD8\xFF': 'JPEG image',
  '%PDF-': 'PDF document',
  'PK\x03\x04': 'ZIP archive',
  '\x1F\x8B': 'gzip archive',
  '\x7FELF': 'ELF executable',
  '\0asm': 'WebAssembly module',
  'SQLite format 3\0': 'SQLite database',
  '\xFF\xFE': 'UTF-16 text',
  '\xFE\xFF': 'UTF-16 text',
};

/** Starts that a text file could have too. They only name what a NUL byte has shown to be binary. */
const LIKELY_SIGNATURES = { GIF8: 'GIF image', RIFF: 'RIFF media file', wOF: 'web font' };

/** The type and size of a binary file, such as "PNG image, 1,204 bytes". Null for text. */
export function describeBinary(bytes: Uint8Array, size = bytes.length): string | null {
  const start = toByteText(bytes.subarray(0, SNIFFED_BYTES));
  const typeAmong = (signatures: Record<string, string>): string | undefined =>
    Object.entries(signatures).find(([signature]) => start.startsWith(signature))?.[1];
  const type =
    typeAmong(CERTAIN_SIGNATURES) ??
    (start.includes('\0') ? (typeAmong(LIKELY_SIGNATURES) ?? 'binary data') : null);
  return type && `${type}, ${size.toLocaleString('en-US')} ${size === 1 ? 'byte' : 'bytes'}`;
}

export function assertText(bytes: Uint8Array): void {
  const binary = describeBinary(bytes);
  if (binary) {
    throw new CountersignError(
      'BAD_INPUT',
      `The file is binary (${binary}) and cannot be edited as text. Send its whole content with encoding BASE64.`,
    );
  }
}
