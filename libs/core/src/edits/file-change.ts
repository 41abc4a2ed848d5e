import { z } from 'zod';
import { decodeBase64, encodeUtf8 } from './byte-text';

const fields = z.strictObject({
  type: z.enum(['CREATE', 'UPDATE', 'APPEND', 'DELETE', 'RENAME', 'PATCH']),
  path: z.string().nullish().describe('Relative to the project. PATCH needs none.'),
  content: z
    .string()
    .nullish()
    .describe('CREATE and UPDATE: the whole file. APPEND: what to add. PATCH: a unified or git diff.'),
  encoding: z.enum(['UTF8', 'BASE64']).nullish().describe('Of content. UTF8 by default.'),
  search: z
    .string()
    .nullish()
    .describe('UPDATE, in place of content. It must match once, unless replaceAll.'),
  replace: z.string().nullish(),
  replaceAll: z.boolean().nullish(),
  to: z.string().nullish().describe('RENAME: the new path.'),
  recursive: z.boolean().nullish().describe('DELETE: allow a folder.'),
  executable: z.boolean().nullish(),
  expectedBlob: z.string().nullish().describe("Refuse unless the file's git blob id is still this one."),
});

export type FileChange = z.infer<typeof fields>;
export type FileChangeType = FileChange['type'];

const OPTIONAL_FIELDS = ['content', 'search', 'replace', 'to', 'executable'] as const;
type OptionalField = (typeof OPTIONAL_FIELDS)[number];

/** A field that its type does not read is refused, because ignoring it would drop what the sender meant. */
const FIELDS_BY_TYPE: Record<FileChangeType, Partial<Record<OptionalField, 'required' | 'optional'>>> = {
  CREATE: { content: 'required', executable: 'optional' },
  UPDATE: { content: 'optional', search: 'optional', replace: 'optional', executable: 'optional' },
  APPEND: { content: 'required', executable: 'optional' },
  DELETE: {},
  RENAME: { to: 'required', executable: 'optional' },
  PATCH: { content: 'required' },
};

export const fileChangeSchema = fields.superRefine((change, context) => {
  const message = faultOf(change);
  if (message) context.addIssue({ code: 'custom', message });
});

export function contentBytes({ content, encoding }: FileChange): Uint8Array {
  return encoding === 'BASE64' ? decodeBase64(content ?? '') : encodeUtf8(content ?? '');
}

function faultOf(change: FileChange): string | null {
  const { type } = change;
  const has = (field: OptionalField): boolean => change[field] !== undefined && change[field] !== null;

  if (type !== 'PATCH' && !change.path) return `${type} needs "path". Add it.`;
  if (change.expectedBlob && !change.path) return '"expectedBlob" needs "path". Add it.';
  for (const field of OPTIONAL_FIELDS) {
    const use = FIELDS_BY_TYPE[type][field];
    if (use === 'required' && !has(field)) return `${type} needs "${field}". Add it.`;
    if (!use && has(field)) return `${type} takes no "${field}". Remove it, or use another type.`;
  }
  if (change.encoding === 'BASE64' && !isBase64(change.content ?? '')) {
    return '"content" is not valid base64. Encode it again, or use encoding UTF8.';
  }
  if (type !== 'UPDATE') return null;
  if (has('content') && has('search')) return 'UPDATE takes "content" or "search", not both. Remove one.';
  if (has('search') !== has('replace')) return '"search" and "replace" go together. Add the missing one.';
  if (change.search === '') return '"search" is empty. Give the text to replace.';
  if (!has('content') && !has('search') && !has('executable')) {
    return 'UPDATE changes nothing. Add "content", "search" with "replace", or "executable".';
  }
  return null;
}

function isBase64(text: string): boolean {
  try {
    decodeBase64(text);
    return true;
  } catch {
    return false;
  }
}
