import { MEMORY_SOURCES } from '@countersign/core';
import {
  argument,
  choicesOption,
  connect,
  defineCommand,
  flag,
  integerOption,
  nextPageHint,
  pageOptions,
  repoOption,
  textOption,
} from '../../kit';
import { MemoriesDocument, SearchMemoriesDocument } from './memory.generated';
import { memoryTable, parseConfidence, projectIdHere, selectionOptions } from './shared';

export const search = defineCommand({
  name: 'search',
  summary: 'Find the live memories that bear on words or a question',
  details: 'Outside a repository it finds only your own, of user scope.',
  examples: ['memory search "How do we run migrations?"', 'memory search deploy --all --min-confidence 0.5'],
  parameters: {
    query: argument('query', 'words, or a whole question'),
    repo: repoOption,
    everywhere: flag('--all', 'look in every project, and at superseded memories too'),
    ...selectionOptions,
    least: textOption('--min-confidence <n>', 'only those at least this sure, from 0 to 1'),
    limit: integerOption('--limit <n>', 'how many to show (default: 10)', { min: 1, max: 2 ** 31 - 1 }),
  },
  async run({ repo, least, ...input }, output) {
    const minConfidence = parseConfidence(least, '--min-confidence');
    const client = await connect(output);
    const projectId = input.everywhere ? undefined : await projectIdHere(client, output, repo);
    const { searchMemories: hits } = await client.request(SearchMemoriesDocument, {
      input: { ...input, projectId, minConfidence },
    });
    const lines = hits.length > 0 ? memoryTable(hits.map(({ memory }) => memory)) : ['No memory matches.'];
    return { value: hits, lines };
  },
});

export const list = defineCommand({
  name: 'list',
  summary: "List this project's memories and your own, newest first",
  details: 'Outside a repository it lists those of every project.',
  examples: ['memory list', 'memory list --source observed,inferred'],
  parameters: {
    repo: repoOption,
    all: flag('--all', 'those of every project'),
    ...selectionOptions,
    sources: choicesOption('--source <source>', 'only those from this source', MEMORY_SOURCES),
    ...pageOptions,
  },
  async run({ repo, all, first, after, ...filter }, output) {
    const client = await connect(output);
    const projectId = all ? undefined : await projectIdHere(client, output, repo);
    const { memories } = await client.request(MemoriesDocument, {
      filter: { ...filter, projectId },
      projectId,
      first,
      after,
    });
    return {
      value: memories,
      lines:
        memories.nodes.length > 0
          ? [...memoryTable(memories.nodes), ...nextPageHint(memories.pageInfo)]
          : ['No memories. Add one with: countersign memory add "FACT"'],
    };
  },
});
