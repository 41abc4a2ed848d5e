import { decodeUserText } from '../config/user-file/decode-user-file';
import { describeBinary } from '../edits/binary';
import { toByteText } from '../edits/byte-text';
import { CountersignError } from '../errors';
import { plural, truncate } from '../text';

const MOST_ATTACHMENTS = 10;
const TEXT = 'text/plain';
const PDF = 'application/pdf';

/** What every provider takes. Their own limits are 5 MB for an image, and 32 MB for a request with all in base64. */
export const LARGEST_IMAGE_BYTES = 5 * 1024 ** 2;
const LARGEST_TOTAL_BYTES = 20 * 1024 ** 2;
const LARGEST_TEXT_BYTES = 200 * 1024;

const IMAGE_SIGNATURES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xFF\xD8\xFF/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF[^]{4}WEBP/,
};

/** A file that a person gave with a prompt. */
export interface Attachment {
  name: string;
  mediaType: string;
  content: Uint8Array;
}

/** By its content, since a provider refuses an image whose type is misnamed. Null for any other file. */
export function imageTypeOf(bytes: Uint8Array): string | null {
  const start = toByteText(bytes.subarray(0, 12));
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(start))?.[0] ?? null;
}

/** Null for an image or a PDF. */
export function textOfAttachment({ mediaType, content }: Attachment): string | null {
  return mediaType === TEXT ? new TextDecoder().decode(content) : null;
}

/** Refuses what no agent could read. Text comes out as UTF-8, after `clean`. */
export function acceptAttachments(
  files: readonly Omit<Attachment, 'mediaType'>[],
  clean: (text: string) => string,
): Attachment[] {
  if (files.length > MOST_ATTACHMENTS)
    throw new CountersignError(
      'LIMIT',
      `${files.length} files are too many. Attach at most ${MOST_ATTACHMENTS}.`,
    );
  requireAttachable(files.reduce((sum, { content }) => sum + content.length, 0));
  return files.map(({ name, content }) => accept(clean(baseName(name)), content, clean));
}

export function requireAttachable(totalBytes: number): void {
  requireAtMost('The attached files have', totalBytes, LARGEST_TOTAL_BYTES);
}

function accept(name: string, content: Uint8Array, clean: (text: string) => string): Attachment {
  if (content.length === 0) throw new CountersignError('BAD_INPUT', `${name} is empty. Leave it out.`);
  const image = imageTypeOf(content);
  if (image) requireAtMost(`${name} has`, content.length, LARGEST_IMAGE_BYTES);
  const binary = describeBinary(content);
  const mediaType = image ?? (binary?.startsWith('PDF') ? PDF : null);
  if (mediaType) return { name, mediaType, content };
  if (binary && !binary.startsWith('UTF-16')) {
    const message = `${name} (${binary}) cannot be attached. Attach text, a PDF, or a PNG, JPEG, GIF or WebP image.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  requireAtMost(`${name} has`, content.length, LARGEST_TEXT_BYTES);
  return { name, mediaType: TEXT, content: new TextEncoder().encode(clean(decodeUserText(name, content))) };
}

function requireAtMost(subject: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  const message = `${subject} ${plural(bytes, 'byte')}, over the limit of ${plural(limit, 'byte')}. Attach less, or commit it and name its path.`;
  throw new CountersignError('LIMIT', message);
}

function baseName(name: string): string {
  const last = name.split(/[/\\]/).at(-1) ?? '';
  return truncate(last.replace(/\p{Cc}/gu, '').trim(), 60) || 'file';
}
