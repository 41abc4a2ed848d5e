import { z } from 'zod';
import { parseUserValue } from '../../config/user-file/parse-user-file';
import { CountersignError } from '../../errors';
import { MEMORY_SCOPES, MEMORY_SOURCES, type MemoryScope, type Statement } from '../memory';

/** One memory of a file. */
export interface MemoryRow {
  /** Names it in an error, such as `facts.md, line 3`. */
  label: string;
  /** What the file's other rows call it in their `relatedIds`. */
  key?: string | undefined;
  statement: Statement;
}

/** A value that a file holds, not yet checked. */
export interface RawRow {
  label: string;
  value: unknown;
}

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Only ISO 8601, because 01/02/2030 has two meanings. A time with no zone is UTC. */
export function parseExpiry(text: string): Date | null {
  const [, day = '', time = '00:00', zone = 'Z'] = ISO_DATE.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  return z.iso.date().safeParse(day).success && !Number.isNaN(date.getTime()) ? date : null;
}

const expiryField = z.string().transform((text, context) => {
  const date = parseExpiry(text);
  if (date || text.trim() === '') return date;
  context.addIssue('must be a date such as 2030-01-31 or 2030-01-31T18:00:00Z.');
  return z.NEVER;
});

const keyField = z.union([z.string(), z.number()]).transform(String);

export const rowSchema = z.object({
  id: keyField.optional().describe('What other rows of the file call it.'),
  text: z.string().describe('The fact.'),
  scope: z.enum(MEMORY_SCOPES).optional().describe('Where it holds.'),
  source: z.enum(MEMORY_SOURCES).default('IMPORTED').describe('Where it came from.'),
  confidence: z.number().optional().describe('From 0 to 1.'),
  domain: z.string().optional().describe('Its subject, such as testing.'),
  validUntil: expiryField.optional().describe('When it expires, such as 2030-01-31.'),
  conflictGroup: z.string().optional().describe('A group of which one fact is live.'),
  sourcePriority: z.int32().optional().describe('The higher wins in its group.'),
  relatedIds: z.array(keyField).optional().describe('Memories that it refers to.'),
});

export function toMemoryRow({ label, value }: RawRow, defaultScope: MemoryScope): MemoryRow {
  if (typeof value === 'string')
    return { label, statement: { text: value, scope: defaultScope, source: 'IMPORTED' } };
  if (value === null)
    throw new CountersignError('BAD_INPUT', `${label}: It is null. Give a text, or remove it.`);
  const { id, scope = defaultScope, ...fields } = parseUserValue(label, value, rowSchema);
  return { label, key: id, statement: { ...fields, scope } };
}
