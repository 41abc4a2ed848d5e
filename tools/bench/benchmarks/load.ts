import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { range, timed, type Benchmark, type Figure } from '../benchmark.ts';
import type { Product } from '../product.ts';

const PROBE_MS = 10;
const AIM = { label: 'the aim', value: 500 };
const RULES = { 'countersign.yml': "checks:\n  test: 'true'\n" };
const IMPORT = 'mutation($input: ImportWorkPackageInput!) { importWorkPackage(input: $input) { id } }';
const GATE = 'query($id: ID!) { session(id: $id) { blockers { code } flags { code } diff { additions } } }';

/** Prepares a load, and gives the part of it that the server works on. */
type Load = (product: Product) => Promise<() => Promise<unknown>>;

const lines = (length: number, line: (index: number) => string): string => range(length).map(line).join('\n');

const LOADS: Record<string, Load> = {
  'YAML with 20,000 keys': importing(lines(20_000, (index) => `k${index}: 1`)),
  'YAML with 14,000 keys, just under the limit': importing(lines(14_000, (index) => `k${index}: 1`)),
  'One anchor in 120 chunks': importing(
    `title: Many\nchunks:\n- &usual { key: first, goal: Do it, acceptance: [It works], checks: [test] }\n${lines(120, (index) => `- { <<: *usual, key: c${index} }`)}`,
  ),
  'Very deep YAML': importing('- '.repeat(10_000)),
  'A query with 10,000 aliases': asking(`{ ${lines(10_000, (index) => `a${index}: projects { id }`)} }`),
  'A query with 200 patches': asking(
    `{ sessions { nodes { ${lines(200, (index) => `a${index}: diff { patch }`)} } } }`,
  ),
  'A very deep query': asking(`${'{ a '.repeat(20_000)}${'}'.repeat(20_000)}`),
  'The gate on a 50 MB CSV': judging(RULES, () => ({
    'orders.csv': lines(1_000_000, (index) => `${index},2026-01-01,a customer of the shop,${index * 7},paid`),
  })),
  'The gate on 20,000 files': judging(RULES, () =>
    Object.fromEntries(range(20_000).map((index) => [`f${index}.js`, `export const value = ${index};\n`])),
  ),
  'A report of 100,000 tests': judging(
    {
      'countersign.yml': 'checks:\n  test: { run: sh report.sh, report: out.xml }\n',
      '.gitignore': 'out.xml\n',
      'report.sh': `{ echo '<testsuite>'; seq 100000 | sed 's|.*|<testcase name="test &"/>|'; echo '</testsuite>'; } > out.xml`,
    },
    () => ({ 'a.txt': 'a\n' }),
  ),
};

export const load: Benchmark = {
  name: 'load',
  description: 'the slowest answer of /health while the server meets each load',
  async measure(product) {
    const figures: Figure[] = [];
    for (const [label, prepare] of Object.entries(LOADS)) {
      const value = await worstHealth(product, await prepare(product));
      figures.push({ label, value, unit: 'ms', baseline: AIM, maxRatio: 1 });
    }
    return figures;
  },
};

async function worstHealth({ url }: Product, work: () => Promise<unknown>): Promise<number> {
  const over = new AbortController();
  const working = work().finally(() => {
    over.abort();
  });
  // Its failure is thrown below.
  working.catch(() => undefined);
  let worst = 0;
  while (!over.signal.aborted) {
    worst = Math.max(worst, await timed(async () => (await fetch(`${url}/health`)).text()));
    await sleep(PROBE_MS);
  }
  await working;
  return worst;
}

/** A refusal is as good as an answer here. The tests say which is right. */
function asking(query: string, variables?: object): Load {
  return (product) => Promise.resolve(() => product.graphql(query, variables).catch(() => null));
}

function importing(text: string): Load {
  return async (product) => {
    const { id: projectId } = await product.addProject(RULES);
    return asking(IMPORT, { input: { projectId, text } })(product);
  };
}

function judging(base: Record<string, string>, added: () => Record<string, string>): Load {
  return async (product) => {
    const id = await product.startSession((await product.addProject(base)).id);
    const { session } = await product.graphql<{ session: { workspacePath: string } }>(
      'query($id: ID!) { session(id: $id) { workspacePath } }',
      { id },
    );
    for (const [file, text] of Object.entries(added()))
      writeFileSync(path.join(session.workspacePath, file), text);
    return async () => {
      await product.validate(id);
      await product.graphql(GATE, { id });
    };
  };
}
