import { CountersignError, MEMORY_SCOPES, shortId } from '@countersign/core';
import {
  choicesOption,
  type Client,
  type Line,
  oneLine,
  type Output,
  paint,
  table,
  textOption,
  words,
} from '../../kit';
import { addProject, knownProject } from '../../projects/projects';
import type { MemoryFieldsFragment } from './memory.generated';

export const selectionOptions = {
  scopes: choicesOption('--scope <scope>', 'only those of this scope', MEMORY_SCOPES),
  domain: textOption('--domain <name>', 'only those of this domain'),
};

/** The project that `--repo` names, or the one around the current folder. Outside a repository there is none. */
export async function projectIdHere(
  client: Client,
  output: Output,
  repo: string | undefined,
): Promise<string | undefined> {
  const { locateProjectIfAny } = await import('../../projects/locate');
  const path = await locateProjectIfAny(repo);
  if (path === null) return undefined;
  const known = await knownProject(client, path);
  return (known ?? (await addProject(client, output, path))).id;
}

export function parseConfidence(text: string | undefined, option: string): number | undefined {
  if (text === undefined) return undefined;
  if (/^(?:0?\.\d+|[01](?:\.0*)?)$/.test(text)) return Number(text);
  throw new CountersignError('BAD_INPUT', `${option} is "${text}". Give a number from 0 to 1, such as 0.8.`);
}

export function memoryTable(
  memories: (MemoryFieldsFragment & { supersededBy?: { id: string } | null })[],
): Line[] {
  return table(
    ['id', 'scope', 'source', 'sure', 'text'],
    memories.map(({ id, scope, source, confidence, text, supersededBy }) => [
      shortId(id),
      words(scope),
      words(source),
      confidence.toFixed(2),
      [oneLine(text), supersededBy ? paint('dim', ` (superseded by ${shortId(supersededBy.id)})`) : ''],
    ]),
  );
}
