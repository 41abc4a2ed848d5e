import path from 'node:path';
import MiniSearch from 'minisearch';
import { ROOT } from '../../build/files.ts';
import { type Benchmark, type Figure, inTurns, timed } from '../benchmark.ts';
import { Product } from '../product.ts';
import { naturalSentences, questionsAbout } from './memory-corpus.ts';

const FEW = 1000;
const MANY = 100_000;
const BATCH = 2000;
const WRITES = 200;
const QUESTIONS = 100;

/** One project's memories, through the API. */
interface Memories {
  write(text: string): Promise<unknown>;
  search(query: string): Promise<void>;
}

export const memory: Benchmark = {
  name: 'memory',
  description: '100,000 memories of natural sentences, searched with whole questions.',
  async measure(product) {
    const sentences = naturalSentences(path.join(ROOT, 'node_modules'), MANY + WRITES);
    const stored = sentences.slice(0, MANY);
    const questions = questionsAbout(stored, QUESTIONS);

    const importStart = performance.now();
    const memories = await filledWith(product, stored);
    const importMs = performance.now() - importStart;
    const miniSearch = new MiniSearch({ fields: ['text'] });
    const indexingMs = await timed(() => miniSearch.addAll(stored.map((text, id) => ({ id, text }))));
    const [searchMs, miniSearchMs] = await inTurns(
      questions,
      (query) => memories.search(query),
      (query) => miniSearch.search(query),
    );
    const writes = await measureWrites(memories, stored.slice(0, FEW), sentences.slice(MANY));
    const megabytes = product.peakMegabytes();

    const restartMs = await product.restart();
    const firstSearchMs = await timed(() => memories.search(questions[0] ?? ''));
    const indexing = { label: "MiniSearch's indexing", value: indexingMs };
    return [
      {
        label: 'Median search',
        value: searchMs,
        unit: 'ms',
        baseline: { label: 'MiniSearch in-process', value: miniSearchMs },
        maxRatio: 0.1,
      },
      writes.figure,
      {
        label: "The server's peak memory",
        value: Math.max(megabytes, product.peakMegabytes()),
        unit: 'MB',
        baseline: { label: 'the limit', value: 600 },
        maxRatio: 1,
      },
      { label: 'Import and indexing', value: importMs, unit: 'ms', baseline: indexing },
      {
        label: 'Start',
        value: restartMs,
        unit: 'ms',
        baseline: { label: 'a start at 1,000', value: writes.restartMs },
      },
      { label: 'First search after a start', value: firstSearchMs, unit: 'ms', baseline: indexing },
    ];
  },
};

async function measureWrites(
  many: Memories,
  few: string[],
  texts: string[],
): Promise<{ figure: Figure; restartMs: number }> {
  const small = new Product();
  try {
    await small.start();
    const memories = await filledWith(small, few);
    const [value, atFew] = await inTurns(
      texts,
      (text) => many.write(text),
      (text) => memories.write(text),
    );
    const baseline = { label: 'a write at 1,000', value: atFew };
    return {
      figure: { label: 'Median write', value, unit: 'ms', baseline, maxRatio: 1.25 },
      restartMs: await small.restart(),
    };
  } finally {
    await small.stop();
  }
}

async function filledWith(product: Product, texts: readonly string[]): Promise<Memories> {
  const { id: projectId } = await product.addProject({ 'README.md': 'Memories\n' });
  for (let start = 0; start < texts.length; start += BATCH) {
    await product.graphql('mutation($input: ImportMemoriesInput!) { importMemories(input: $input) { id } }', {
      input: { memories: texts.slice(start, start + BATCH).map((text) => ({ projectId, text })) },
    });
  }
  const memories: Memories = {
    write: (text) =>
      product.graphql('mutation($input: RememberInput!) { remember(input: $input) { id } }', {
        input: { projectId, text },
      }),
    async search(query) {
      const { searchMemories: hits } = await product.graphql<{ searchMemories: unknown[] }>(
        'query($input: MemorySearchInput!) { searchMemories(input: $input) { score memory { id text } } }',
        { input: { projectId, query } },
      );
      if (hits.length === 0) throw new Error(`Nothing was found for: ${query}`);
    },
  };
  // It answers once the index has them all.
  await memories.search(texts.slice(-3).join(' '));
  return memories;
}
