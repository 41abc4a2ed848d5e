import { readYaml } from '../../config/user-file/yaml-source';
import { CountersignError, messageOf } from '../../errors';
import { isRecord } from '../../text/map-strings';
import type { RawRow } from './memory-row';

/** A list, `{ "memories": [...] }`, or one memory. */
export function jsonRows(name: string, text: string): RawRow[] {
  // The slower reader forgives trailing commas and tabs, and names the line of what it cannot forgive.
  const value = strictJson(text) ?? readYaml(name, text).value;
  const wrapped = isRecord(value) && Object.entries(value).find(([key]) => key.toLowerCase() === 'memories');
  const rows = wrapped ? wrapped[1] : isRecord(value) ? [value] : value;
  if (!Array.isArray(rows)) {
    throw new CountersignError('BAD_INPUT', `${name} is not a list. Write it as [{ "text": "..." }].`);
  }
  return rows.map((row: unknown, index) => ({ label: `${name}, row ${index + 1}`, value: row }));
}

export function jsonLinesRows(name: string, text: string): RawRow[] {
  return text.split('\n').flatMap((line, index) => {
    const label = `${name}, line ${index + 1}`;
    const json = withoutTrailingCommas(line);
    try {
      return json === '' ? [] : [{ label, value: JSON.parse(json) as unknown }];
    } catch (cause) {
      const message = `${label}: ${messageOf(cause)}. Put one JSON value on each line.`;
      throw new CountersignError('BAD_INPUT', message, { cause });
    }
  });
}

/** Several lines, of which the first is a whole JSON object or text. */
export function isJsonLines(text: string): boolean {
  const [first = '', second] = text.trim().split('\n', 2);
  return (
    second !== undefined && !first.startsWith('[') && strictJson(withoutTrailingCommas(first)) !== undefined
  );
}

/** Those after the line's object, and before its closing brace. Neither can be inside a string. */
function withoutTrailingCommas(line: string): string {
  return line
    .trim()
    .replace(/,$/, '')
    .replace(/,\s*\}$/, '}');
}

function strictJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
