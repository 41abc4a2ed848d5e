import type { Git, GitResult, Store } from '../git';
import { Conversion } from '../git/conversion';
import { baseRef, TRANSFER_TIMEOUT_MS } from '../git/fetch';

const NOTHING_TO_DO: GitResult = { exitCode: 0, stdout: Buffer.alloc(0), stderr: '' };
/** Keeps a command line within the system's limit. */
const OBJECTS_PER_CALL = 1000;
const LFS_PUSH = ['-c', 'core.hooksPath=/dev/null', 'lfs', 'push'];

/** Uploads the Git LFS objects that a commit needs. `git` runs where the commit is pushed from. */
export async function pushLargeFiles(
  git: Git,
  store: Store,
  commit: string,
  remote: string,
): Promise<GitResult> {
  if (!(await store.lfs.isSetUp())) return NOTHING_TO_DO;
  const isUsed = (await store.ruleFiles(commit)).some(({ content }) => content.includes('filter=lfs'));
  if (!isUsed && (await store.lfs.addedBy(commit)).length === 0) return NOTHING_TO_DO;
  const call = { timeoutMs: TRANSFER_TIMEOUT_MS };
  if (store.source.url === null) {
    // The remote may lack earlier commits too, and the user's git-lfs knows which.
    await store.lfs.handOver(commit);
    return git.attempt([...LFS_PUSH, '--', remote, commit], call);
  }

  // Every base came from this remote. One of them gives the `.lfsconfig`, which says where objects go.
  const edges = await store.git.text(['rev-list', '--boundary', commit, '--not', `--glob=${baseRef('*')}`]);
  const base = /^-(\w+)$/m.exec(edges)?.[1];
  const oids = await store.lfs.addedBy(commit);
  for (let start = 0; base && start < oids.length; start += OBJECTS_PER_CALL) {
    const env = { GIT_DIR: store.directory, GIT_WORK_TREE: (await Conversion.on(store, base)).files };
    const some = oids.slice(start, start + OBJECTS_PER_CALL);
    const result = await git.attempt([...LFS_PUSH, '--object-id', '--', remote, ...some], { ...call, env });
    if (result.exitCode !== 0) return result;
  }
  return NOTHING_TO_DO;
}
