import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, median, range, timed } from '../benchmark.ts';

const ROUNDS = 9;
const STARTS_A_ROUND = 3;
/** So that what a landing leaves to the background does not slow the baseline. */
const PAUSE_MS = 500;

export const overhead: Benchmark = {
  name: 'overhead',
  description: `\`exec\` and \`land\` with a check of \`true\`, the median of ${ROUNDS}`,
  async measure(product) {
    const project = await product.addProject({ 'countersign.yml': "checks:\n  test: 'true'\n" });
    const startNode = (): unknown => execFileSync(process.execPath, ['--eval', ''], { env: product.env });
    const [loops, starts]: [number[], number[]] = [[], []];
    for (const round of range(ROUNDS)) {
      loops.push(await timed(() => product.execAndLand(project.path, `echo ${round} > ${round}.txt`)));
      await sleep(PAUSE_MS);
      while (starts.length < loops.length * STARTS_A_ROUND) starts.push(await timed(startNode));
    }
    const baseline = { label: 'an empty Node program', value: median(starts) };
    return [{ label: 'Both commands', value: median(loops), unit: 'ms', baseline, maxRatio: 20 }];
  },
};
