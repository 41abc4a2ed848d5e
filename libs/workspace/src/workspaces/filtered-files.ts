import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { Store } from '../git';
import { checkAttributes, nameIn } from '../git/attributes';
import { pathOnDisk, rawInput, readablePath } from '../git/raw-path';
import { inScratchFolder } from '../git/scratch-folder';
import type { Source } from '../git/source';
import { differences } from '../git/trees';
import { startOf } from './disk';
import { ServerGit } from './server-git';

export const MOST_BYTES = 16_000_000;
/** A secret belongs in a file that one of these stores. Any other may only compress or move it. */
export const ENCRYPTS = /crypt|cipher|sops|vault|strongbox|gpg|openssl|(^|[-_])age($|[-_])/i;

export interface FilteredFile {
  readonly path: string;
  readonly filter: string;
  readonly blob: string;
}

interface Request {
  /** Whose filters run. Default: those of the store's own repository. */
  readonly source?: Source;
  /** Its filters apply, and those that `to` adds. */
  readonly baseCommit: string;
  readonly from: string;
  readonly to: string;
  readonly isWanted: (file: FilteredFile) => boolean;
}

/** Whether this machine has a filter, other than that of Git LFS, that makes a checkout differ from the stored bytes. */
export async function hasOwnFilters(source: Source): Promise<boolean> {
  return (await source.config()).namesIn('filter', 'smudge', 'process').some((name) => name !== 'lfs');
}

/**
 * The files that `to` changes and that go through such a filter, each with the start of what a checkout would hold.
 * That may be the plain text of a secret: store none of it.
 */
export async function filteredFiles(
  store: Store,
  { source = store.source, baseCommit, from, to, isWanted }: Request,
): Promise<(FilteredFile & { content: Buffer })[]> {
  if (!(await hasOwnFilters(source))) return [];
  const changed = (await differences(store.git, from, to)).flatMap(({ path: raw, after }) =>
    after?.mode.startsWith('10') ? { raw, blob: after.id } : [],
  );
  if (changed.length === 0) return [];
  return inScratchFolder(store, async (stateDirectory) => {
    const directory = path.join(stateDirectory, 'files');
    await mkdir(directory);
    const server = await ServerGit.open({ store, directory, stateDirectory, baseCommit, source });
    const { conversion, git, timeoutMs } = server;
    const paths = changed.map(({ raw }) => raw);
    await server.create();
    await server.loadIndex(to);
    const [onBase, onTree] = await Promise.all([conversion.attributesOf(paths), checkAttributes(git, paths)]);
    const files = changed.flatMap(({ raw, blob }) => {
      const filter = nameIn(onBase.get(raw)?.filter) ?? nameIn(onTree.get(raw)?.filter);
      if (filter === null || filter === 'lfs' || !conversion.isDefined('filter', filter)) return [];
      return { raw, path: readablePath(raw), filter, blob };
    });
    const wanted = files.filter(isWanted);
    if (wanted.length === 0) return [];

    await server.writeRules(new Map(wanted.map(({ raw, filter }) => [raw, { filter }])));
    const input = rawInput(wanted.map(({ raw }) => raw));
    await git.bytes(['checkout-index', '-z', '--stdin'], { input, timeoutMs });
    return Promise.all(
      wanted.map(async ({ raw, ...file }) => ({
        ...file,
        content: await startOf(pathOnDisk(directory, raw), MOST_BYTES),
      })),
    );
  });
}
