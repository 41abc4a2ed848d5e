import { CountersignError } from '../../errors';
import type { MemoryScope } from '../memory';
import { isJsonLines, jsonLinesRows, jsonRows } from './json-rows';
import { markdownRows } from './markdown-rows';
import { type MemoryRow, type RawRow, toMemoryRow } from './memory-row';

export const MEMORY_FILE_FORMATS = ['JSON', 'JSONL', 'MARKDOWN'] as const;
export type MemoryFileFormat = (typeof MEMORY_FILE_FORMATS)[number];

interface ExportedMemory {
  id: string;
  text: string;
  relatedIds: readonly string[];
}

/** Reads any of the formats. Throws BAD_INPUT that names the first bad row. */
export function parseMemoryFile(name: string, content: string, defaultScope: MemoryScope): MemoryRow[] {
  const rows = rawRows(name, withoutFence(content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')));
  if (rows.length > 0) return rows.map((row) => toMemoryRow(row, defaultScope));
  const message = `${name} holds no memories. Give a JSON list, JSON Lines, or Markdown with one bullet for each.`;
  throw new CountersignError('BAD_INPUT', message);
}

/** JSON and JSON Lines keep every field. Markdown keeps the text. */
export function renderMemoryFile(memories: readonly ExportedMemory[], format: MemoryFileFormat): string {
  if (format === 'MARKDOWN')
    return memories.map(({ text }) => `- ${text.replaceAll('\n', '\n  ')}\n`).join('');
  // A reference to a memory that stays behind would stop the import.
  const ids = new Set(memories.map(({ id }) => id));
  const rows = memories.map((memory) => ({
    ...memory,
    relatedIds: memory.relatedIds.filter((id) => ids.has(id)),
  }));
  if (format === 'JSON') return `${JSON.stringify(rows, null, 2)}\n`;
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** Markdown skips what a fence holds, so a list that was pasted from a chat would be lost. Line numbers stay. */
function withoutFence(text: string): string {
  const [, opening, content = ''] = /^(\s*```\w*[ \t]*\n)([^]*\n)```\s*$/.exec(text) ?? [];
  return opening ? opening.replace(/[^\n]/g, '') + content : text;
}

function rawRows(name: string, text: string): RawRow[] {
  if (/\.(?:md|markdown)$/i.test(name)) return markdownRows(name, text);
  // No JSON string spans lines, so a line that starts like a comment is one.
  const json = text.replace(/^[ \t]*\/\/.*/gm, '');
  const isNamedLines = /\.(?:jsonl|ndjson)$/i.test(name) && !json.trimStart().startsWith('[');
  if (isNamedLines || isJsonLines(json)) return jsonLinesRows(name, json);
  const isJson = /\.json$/i.test(name) || /^\s*(?:\{|\[\s*[{"'\]])/.test(json);
  return isJson ? jsonRows(name, json) : markdownRows(name, text);
}
