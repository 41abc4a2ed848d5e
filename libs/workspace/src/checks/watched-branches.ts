import { mkdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inBatches } from '../workspaces/disk';

export type Refs = ReadonlyMap<string, string>;

/** The checked-out branch stands at the base, and so do the remote branches that were level with it. */
export function refsAtBase(refs: Refs, branch: string): string[] {
  const own = `refs/heads/${branch}`;
  const isCopy = (ref: string): boolean =>
    [branch, 'HEAD'].includes(/^refs\/remotes\/[^/]+\/(.+)/.exec(ref)?.[1] ?? '');
  return [...refs.keys()].filter((ref) => ref === own || (isCopy(ref) && refs.get(ref) === refs.get(own)));
}

/** The branches whose place a check could depend on. */
export function otherBranches(refs: Refs, branch: string): [ref: string, id: string][] {
  const atBase = refsAtBase(refs, branch);
  return [...refs].filter(([ref]) => !ref.startsWith('refs/tags/') && !atBase.includes(ref));
}

/**
 * Tells whether a command has looked at other branches. Each gets a file of its own, which git reads only when it
 * wants that branch, and the file system notes the reading. Otherwise any commit would outdate every result.
 */
export class WatchedBranches {
  private constructor(private readonly files: readonly string[]) {}

  static async write(gitDirectory: string, branches: readonly [string, string][]): Promise<WatchedBranches> {
    const files: string[] = [];
    const write = async ([ref, id]: [string, string]): Promise<void> => {
      const file = join(gitDirectory, ref);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, `${id}\n`, { flag: 'wx' });
      files.push(file);
      await utimes(file, 0, new Date());
    };
    // One whose name clashes with that of the checked-out branch is not there at all.
    await inBatches(branches.map((branch) => () => write(branch).catch(() => undefined)));
    return new WatchedBranches(files);
  }

  /** Ask once. On a file system that notes no reading, it must assume so. */
  async wereRead(): Promise<boolean> {
    const isUnread = (file: string): Promise<boolean> =>
      stat(file).then(
        (stats) => stats.isFile() && stats.atimeMs === 0,
        () => false,
      );
    const [first] = this.files;
    if (first === undefined) return false;
    if (!(await Promise.all(this.files.map(isUnread))).every(Boolean)) return true;
    await readFile(first);
    return isUnread(first);
  }
}
