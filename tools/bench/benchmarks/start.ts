import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, median, range, timed } from '../benchmark.ts';
import { sourcePath, sourceTree } from './source-tree.ts';

const FILES = 20_000;
const ROUNDS = 5;
/** Time for the next workspace to be prepared. */
const PAUSE_MS = 4000;

export const start: Benchmark = {
  name: 'start',
  description: `starting a session on 20,000 files, the median of ${ROUNDS}`,
  async measure(product) {
    const project = await product.addProject(sourceTree(FILES));
    const startSession = (): Promise<number> => alone(() => product.startSession(project.id));
    await startSession();

    const starts: number[] = [];
    const worktrees: number[] = [];
    for (const round of range(ROUNDS)) {
      await sleep(PAUSE_MS);
      const folder = path.join(product.folder, `worktree-${round}`);
      worktrees.push(
        await alone(() => product.git(project.path, 'worktree', 'add', '--quiet', '--detach', folder)),
      );
      starts.push(await startSession());
    }

    for (const index of range(10)) appendFileSync(path.join(project.path, sourcePath(index * 1999)), '\n');
    product.git(project.path, 'commit', '--quiet', '--all', '--message', 'Move');
    await sleep(PAUSE_MS);
    const afterMove = await startSession();
    const unprepared = await timed(() => product.startSession(project.id));

    const shared = { unit: 'ms', baseline: { label: 'git worktree add', value: median(worktrees) } };
    return [
      { ...shared, label: 'Start', value: median(starts), maxRatio: 0.25 },
      { ...shared, label: 'Once, after the target has moved', value: afterMove },
      { ...shared, label: 'Once, with no workspace prepared', value: unprepared },
    ];
  },
};

/** Neither side pays for writing out what the other left in the page cache. */
function alone(work: () => unknown): Promise<number> {
  execFileSync('sync');
  return timed(work);
}
