import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, inTurns, range } from '../benchmark.ts';
import { sourcePath, sourceTree } from './source-tree.ts';

const MANY = 20_000;
const FEW = 2000;
const ROUNDS = 60;
/** Each edit is of another file, in another folder. */
const STRIDE = 1021;
const LINE = '// An edit.\n';
/** Until the next workspaces are prepared, and git trusts the times of the new files. */
const SETTLE_MS = 4000;

export const edit: Benchmark = {
  name: 'edit',
  description: `applying and checkpointing an edit of one file, the median of ${ROUNDS}`,
  async measure(product) {
    const large = await product.addProject(sourceTree(MANY));
    const small = await product.addProject(sourceTree(FEW));
    const editorOf = async (projectId: string, files: number): Promise<(round: number) => Promise<void>> => {
      const sessionId = await product.startSession(projectId);
      return (round) =>
        product.applyChange(sessionId, {
          type: 'APPEND',
          path: sourcePath((round * STRIDE) % files),
          content: LINE,
        });
    };
    const [editLarge, editSmall] = [await editorOf(large.id, MANY), await editorOf(small.id, FEW)];
    const editWithGit = (round: number): void => {
      appendFileSync(path.join(large.path, sourcePath((round * STRIDE) % MANY)), LINE);
      product.git(large.path, 'add', '-A');
      product.git(large.path, 'write-tree');
    };
    await sleep(SETTLE_MS);
    execFileSync('sync');

    const [beside, gitMs] = await inTurns(range(ROUNDS), editLarge, editWithGit);
    const [atMany, atFew] = await inTurns(range(2 * ROUNDS).slice(ROUNDS), editLarge, editSmall);
    const shared = { label: 'At 20,000 files', unit: 'ms' };
    return [
      {
        ...shared,
        value: beside,
        baseline: { label: 'git add -A and git write-tree', value: gitMs },
        maxRatio: 0.4,
      },
      { ...shared, value: atMany, baseline: { label: 'at 2,000', value: atFew }, maxRatio: 1.5 },
    ];
  },
};
