import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, inTurns, median, range, timed } from '../benchmark.ts';

const RESTARTS = 3;
const COMMANDS = 10;
const SETTLE_MS = 10_000;
const IDLE_MS = 10_000;

export const footprint: Benchmark = {
  name: 'footprint',
  description: 'starting the server and the command, and standing idle',
  async measure(product) {
    const starts: number[] = [];
    while (starts.length < RESTARTS) starts.push(await product.restart());
    await sleep(SETTLE_MS);
    const cpuBefore = product.cpuMs();
    const idleMs = await timed(() => sleep(IDLE_MS));
    const idle = { cpuMs: product.cpuMs() - cpuBefore, megabytes: product.megabytes() };
    const [versionMs, nodeMs] = await inTurns(
      range(COMMANDS),
      () => product.cli('--version'),
      () => execFileSync(process.execPath, ['--eval', ''], { env: {} }),
    );
    const lists: number[] = [];
    while (lists.length < COMMANDS) lists.push(await timed(() => product.cli('project', 'list')));
    const node = { unit: 'ms', baseline: { label: 'an empty Node program', value: nodeMs } };
    return [
      { label: 'Warm start, with PostgreSQL', value: median(starts), unit: 'ms' },
      {
        label: 'Idle memory',
        value: idle.megabytes,
        unit: 'MB',
        baseline: { label: 'the aim', value: 250 },
        maxRatio: 1,
      },
      { label: 'Idle CPU', value: (100 * idle.cpuMs) / idleMs, unit: '% of a core' },
      { ...node, label: 'countersign --version', value: versionMs },
      { ...node, label: 'countersign project list', value: median(lists) },
    ];
  },
};
