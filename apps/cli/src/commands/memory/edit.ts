import {
  CountersignError,
  listOf,
  MEMORY_SCOPES,
  parseDuration,
  parseExpiry,
  plural,
  shortId,
} from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  integerOption,
  oneLine,
  optionalArgument,
  repoOption,
  textOption,
  words,
} from '../../kit';
import {
  CorrectMemoryDocument,
  ForgetMemoryDocument,
  PromoteMemoryDocument,
  RememberDocument,
} from './memory.generated';
import { parseConfidence, projectIdHere } from './shared';

const memoryArgument = argument('memory', "the memory's id, or a unique prefix of it");

export const add = defineCommand({
  name: 'add',
  summary: 'Remember a fact',
  examples: [
    'memory add "Migrations must be reversible"',
    'memory add "I prefer tabs" --scope user --group indentation',
    'memory add "The staging database is read-only" --expires 7d',
  ],
  parameters: {
    text: argument('text', 'the fact'),
    repo: repoOption,
    scope: choiceOption('--scope <scope>', 'where it holds (default: project)', MEMORY_SCOPES),
    domain: textOption('--domain <name>', 'its subject, such as testing'),
    confidence: textOption('--confidence <n>', 'from 0 to 1 (default: 0.9)'),
    expires: textOption('--expires <when>', 'a duration such as 7d, or a date such as 2030-01-31'),
    conflictGroup: textOption('--group <name>', 'its conflict group, of which one fact is live'),
    sourcePriority: integerOption('--priority <n>', 'the higher wins in its group', {
      min: 0,
      max: 2 ** 31 - 1,
    }),
    related: textOption('--related <ids>', 'memories that it refers to, with commas between'),
  },
  async run({ repo, confidence, expires, related, ...given }, output) {
    const input = {
      ...given,
      confidence: parseConfidence(confidence, '--confidence'),
      validUntil: expires === undefined ? undefined : expiryOf(expires).toISOString(),
      relatedIds: related?.split(','),
    };
    const client = await connect(output);
    const projectId = given.scope === 'USER' ? undefined : await projectIdHere(client, output, repo);
    const { remember: memory } = await client.request(RememberDocument, { input: { ...input, projectId } });
    if (memory.supersededBy) output.warn(`It is not live: ${shortId(memory.supersededBy.id)} supersedes it.`);
    return {
      value: memory,
      lines: [`Remembered ${shortId(memory.id)}, with ${words(memory.scope)} scope: ${oneLine(memory.text)}`],
    };
  },
});

export const correct = defineCommand({
  name: 'edit',
  summary: 'Correct what a memory says, or when it expires',
  examples: ['memory edit 5c1d77e0 "Migrations go forward only"', 'memory edit 5c1d77e0 --expires 30d'],
  parameters: {
    memoryId: memoryArgument,
    text: optionalArgument('text', 'the fact'),
    expires: textOption('--expires <when>', 'a duration such as 7d, or a date such as 2030-01-31'),
  },
  async run({ expires, ...given }, output) {
    if (given.text === undefined && expires === undefined)
      throw new CountersignError('BAD_INPUT', 'Nothing would change. Give the new text, or --expires.');
    const input = {
      ...given,
      validUntil: expires === undefined ? undefined : expiryOf(expires).toISOString(),
    };
    const { correctMemory: memory } = await (await connect(output)).request(CorrectMemoryDocument, { input });
    return { value: memory, lines: [`Corrected ${shortId(memory.id)}: ${oneLine(memory.text)}`] };
  },
});

export const promote = defineCommand({
  name: 'promote',
  summary: 'Vouch for a memory that was observed, or that an agent proposed',
  examples: ['memory promote 5c1d77e0'],
  parameters: { memoryId: memoryArgument },
  async run(input, output) {
    const client = await connect(output);
    const { promoteMemory: memory } = await client.request(PromoteMemoryDocument, { input });
    return { value: memory, lines: [`Promoted ${shortId(memory.id)}: ${oneLine(memory.text)}`] };
  },
});

export const forget = defineCommand({
  name: 'forget',
  summary: 'Delete a memory, with all that refers to it',
  examples: ['memory forget 5c1d77e0'],
  parameters: { memoryId: memoryArgument },
  async run(input, output) {
    const client = await connect(output);
    const { forgetMemory: audit } = await client.request(ForgetMemoryDocument, { input });
    const removed = [
      plural(audit.references, 'reference'),
      plural(audit.sessionLinks, 'session link'),
      plural(audit.journalEntries, 'journal entry', 'journal entries'),
      plural(audit.toolResults, 'tool result'),
      plural(audit.embeddings, 'embedding'),
    ];
    return {
      value: audit,
      lines: [
        `Forgot ${plural(audit.memoryIds.length, 'memory', 'memories')}, with ${listOf(removed)}.`,
        ...audit.revived.map(({ id, text }) => `Live again: ${shortId(id)} ${oneLine(text)}`),
      ],
    };
  },
});

function expiryOf(text: string): Date {
  const duration = parseDuration(text);
  const date = duration ? new Date(Date.now() + duration) : parseExpiry(text);
  if (date && date.getTime() > Date.now()) return date;
  const message = `--expires is "${text}". Give a duration such as 7d, or a future date such as 2030-01-31.`;
  throw new CountersignError('BAD_INPUT', message);
}
