import { createHash } from 'node:crypto';

/** What Anthropic, OpenAI and Google all accept: letters, digits, `_` and `-`, and no digit first. */
const LONGEST_ALIAS = 64;
const LONGEST_PREFIX = 24;
const MARK_LENGTH = 9;
/** It neither holds nor ends in the separator, so an alias begins with the prefix of only one source. */
const PLAIN_SOURCE = /^[A-Za-z][A-Za-z0-9-]*(?:_[A-Za-z0-9-]+)*$/;

export function aliasPrefix(source: string): string {
  if (PLAIN_SOURCE.test(source) && source.length <= LONGEST_PREFIX) return `${source}__`;
  const letters = source.replace(/[^A-Za-z0-9]+/g, '-').replace(/^[^A-Za-z]+/, '');
  return `${marked(letters || 'mcp', source, LONGEST_PREFIX)}__`;
}

/** It depends on nothing but the two names, so rules and stored plans outlast changes to the other tools. */
export function aliasOf(source: string, tool: string): string {
  const prefix = aliasPrefix(source);
  const room = LONGEST_ALIAS - prefix.length;
  if (/^[\w-]+$/.test(tool) && tool.length <= room) return prefix + tool;
  return prefix + marked(tool.replace(/[^\w-]+/g, '_'), tool, room);
}

function marked(safe: string, original: string, length: number): string {
  const mark = `-${createHash('sha256').update(original).digest('hex')}`.slice(0, MARK_LENGTH);
  return safe.slice(0, length - MARK_LENGTH) + mark;
}
