import { type Benchmark, percentile, range, timed } from '../benchmark.ts';

const AGENTS = 1000;
const EDITS_EACH = 2;
/** Enough to keep the server busy. */
const AT_ONCE = 20;

export const agents: Benchmark = {
  name: 'agents',
  description: `1,000 open sessions, edited as fast as the server allows, ${AT_ONCE} at a time`,
  async measure(product) {
    const { id: projectId } = await product.addProject({ 'README.md': '# Benchmark\n' });
    const sessionIds: string[] = [];
    const startsMs = await timed(() =>
      inParallel(range(AGENTS), async () => sessionIds.push(await product.startSession(projectId))),
    );
    const delays: number[] = [];
    const cpuBefore = product.cpuMs();
    const editsMs = await timed(() =>
      inParallel(
        range(EDITS_EACH).flatMap(() => sessionIds),
        async (id) => {
          const change = { type: 'APPEND', path: 'README.md', content: `${id}\n` };
          delays.push(await timed(() => product.applyChange(id, change)));
        },
      ),
    );
    return [
      { label: 'Starts', value: (1000 * AGENTS) / startsMs, unit: 'a second' },
      { label: 'Edits', value: (1000 * delays.length) / editsMs, unit: 'a second' },
      { label: 'An edit, 95th percentile', value: percentile(delays, 0.95), unit: 'ms' },
      {
        label: "The server's CPU meanwhile",
        value: (100 * (product.cpuMs() - cpuBefore)) / editsMs,
        unit: '% of a core',
      },
      { label: "The server's peak memory", value: product.peakMegabytes(), unit: 'MB' },
    ];
  },
};

async function inParallel<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  await Promise.all(
    range(AT_ONCE).map(async () => {
      for (const item of queue) await work(item);
    }),
  );
}
