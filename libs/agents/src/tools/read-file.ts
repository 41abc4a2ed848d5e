import { open, readFile, stat } from 'node:fs/promises';
import {
  CountersignError,
  describeBinary,
  imageTypeOf,
  LARGEST_IMAGE_BYTES,
  plural,
  truncate,
  type Redactor,
} from '@countersign/core';
import { resolveInside } from '@countersign/workspace';
import type { Picture } from '../tool-call';
import { OUTPUT_LENGTH } from './bounded-output';

const LARGEST_FILE_BYTES = 10 * 1024 ** 2;
const PAGE_LENGTH = OUTPUT_LENGTH - 200;

export interface FileRange {
  path: string;
  startLine?: number | null;
  endLine?: number | null;
}

/** A page of a text file, or the type and size of a binary one. */
export async function readFilePage(directory: string, range: FileRange, redactor: Redactor): Promise<string> {
  const file = await resolveInside(directory, range.path);
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile()) {
    const cause = stats ? 'is not a file' : 'does not exist';
    throw new CountersignError('NOT_FOUND', `${range.path} ${cause}. See what is there with list_files.`);
  }
  const isTooLarge = stats.size > LARGEST_FILE_BYTES;
  const bytes = isTooLarge ? await firstBytes(file) : await readFile(file);
  const binary = describeBinary(bytes, stats.size);
  if (binary) return `${range.path} is binary: ${binary}.`;
  if (isTooLarge) {
    const message = `${range.path} has ${plural(stats.size, 'byte')}, too many to read. Look into it with search.`;
    throw new CountersignError('LIMIT', message);
  }
  // Redacted whole, because a page may begin in the middle of a private key.
  return pageOf(redactor.redact(bytes.toString()), range);
}

/** Null unless the file is an image that a model can be shown. */
export async function readPicture(directory: string, path: string): Promise<Picture | null> {
  const file = await resolveInside(directory, path);
  const stats = await stat(file);
  const mediaType = stats.size <= LARGEST_IMAGE_BYTES ? imageTypeOf(await firstBytes(file)) : null;
  return mediaType === null ? null : { mediaType, data: await readFile(file, 'base64') };
}

async function firstBytes(file: string): Promise<Buffer> {
  const handle = await open(file);
  return (await handle.read().finally(() => handle.close())).buffer;
}

export function pageOf(text: string, { path, startLine, endLine }: FileRange): string {
  if (text === '') return `[${path} is empty.]`;
  const lines = text.split(/(?<=\n)/);
  const first = startLine ?? 1;
  const wanted = lines.slice(first - 1, endLine ?? undefined);
  if (wanted.length === 0) {
    const message = `${path} has ${plural(lines.length, 'line')}, and the range holds none of them. Give another range.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  let page = '';
  let last = first - 1;
  for (const line of wanted) {
    if (page !== '' && page.length + line.length > PAGE_LENGTH) break;
    page += truncate(line, PAGE_LENGTH);
    last++;
  }
  if (first === 1 && last === lines.length) return page;
  const onward = last < lines.length ? ` Go on with startLine ${last + 1}.` : '';
  return `${page.replace(/\n$/, '')}\n[Lines ${first} to ${last} of ${lines.length}.${onward}]`;
}
