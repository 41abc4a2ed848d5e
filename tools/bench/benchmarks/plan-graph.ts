import { median, type Benchmark } from '../benchmark.ts';
import type { Product } from '../product.ts';

const FOUR = [0, 1, 2, 3];
const SLOW_MS = 2000;
const QUICK_MS = 200;
const CRITICAL_PATH = { label: 'critical path', value: SLOW_MS + 3 * QUICK_MS };
const ROUNDS = 5;

/** Each chain has its slow step at another depth, so executing depth by depth would take four slow steps. */
const STEPS = FOUR.flatMap((chain) =>
  FOUR.map((depth) => ({
    id: `${chain}.${depth}`,
    tool: 'shell',
    input: { command: `sleep ${(chain === depth ? SLOW_MS : QUICK_MS) / 1000}` },
    dependsOn: depth > 0 ? [`${chain}.${depth - 1}`] : [],
    writes: [],
  })),
);

interface Run {
  status: string;
  summary: string;
  createdAt: string;
  endedAt: string;
  plans: { steps: { startedAt: string; finishedAt: string }[] }[];
}

export const planGraph: Benchmark = {
  name: 'plan-graph',
  description: `4 chains of 4 shell steps, the median of ${ROUNDS} runs`,
  async measure(product) {
    const project = await product.addProject({ 'README.md': '# Benchmark\n' });
    const runs: Run[] = [];
    for (let round = 0; round < ROUNDS; round++) runs.push(await execute(product, project.id));
    const wholeMs = ({ createdAt, endedAt }: Run): number => Date.parse(endedAt) - Date.parse(createdAt);
    const shared = { unit: 'ms', baseline: CRITICAL_PATH };
    return [
      {
        ...shared,
        label: 'First step started to last finished',
        value: median(runs.map(stepsMs)),
        maxRatio: 1.15,
      },
      { ...shared, label: 'Run created to COMPLETED', value: median(runs.map(wholeMs)) },
    ];
  },
};

async function execute(product: Product, projectId: string): Promise<Run> {
  const input = { projectId, goal: 'Sleep', mode: 'EXECUTE', approval: 'NONE', plan: { steps: STEPS } };
  const start = 'mutation($input: StartRunInput!) { startRun(input: $input) { id } }';
  const { startRun: id } = await product.graphql<{ startRun: { id: string } }>(start, { input });
  const ended = 'query($id: ID!) { run(id: $id) { endedAt } }';
  await product.until<{ run: { endedAt: string | null } }>(ended, id, ({ run }) => run.endedAt !== null);
  const read =
    'query($id: ID!) { run(id: $id) { status summary createdAt endedAt plans { steps { startedAt finishedAt } } } }';
  const { run } = await product.graphql<{ run: Run }>(read, id);
  if (run.status !== 'COMPLETED') throw new Error(run.summary);
  return run;
}

function stepsMs({ plans }: Run): number {
  const steps = plans.flatMap((plan) => plan.steps);
  const first = Math.min(...steps.map(({ startedAt }) => Date.parse(startedAt)));
  return Math.max(...steps.map(({ finishedAt }) => Date.parse(finishedAt))) - first;
}
