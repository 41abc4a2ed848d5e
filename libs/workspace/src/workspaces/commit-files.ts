import { symlink, writeFile } from 'node:fs/promises';
import { CountersignError } from '@countersign/core';
import { foldersAbove, toRawPath } from '../git/raw-path';
import { isTreePath } from '../git/trees';
import { convertWrites } from './convert-writes';
import { inBatches } from './disk';
import { excludedPaths } from './path-rules';
import { isIgnoreFile, noteUnjudged } from './second-look';
import type { ServerGit } from './server-git';
import type { FileTransaction } from './transaction';
import type { FileWrite, Snapshot, WorkspaceOptions } from './types';

export interface CommitRequest {
  readonly parent: Snapshot;
  readonly message: string;
  readonly writes: readonly FileWrite[];
}

/** The spellings of `.git` that git refuses to check out, because some file system takes them for it. */
const GIT_DIRECTORY = /(?:^|[/\\])(?:\.git|git~1)[. ]*(?:$|[/\\:])/i;
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const MAX_NAME_BYTES = 255;

/** Unless git has to convert a file, it touches no index and no other path, so its cost does not grow with the repository. */
export async function commitFiles(
  options: WorkspaceOptions,
  server: ServerGit,
  transaction: FileTransaction,
  { parent, message, writes }: CommitRequest,
): Promise<Snapshot> {
  const { objects, trees, lfs } = options.store;
  const lastWrites = [...new Map(writes.map((write) => [write.path, write])).values()];
  refuseInvalid(options, lastWrites);

  const before = await trees.find(
    parent.tree,
    lastWrites.map((write) => toRawPath(write.path)),
  );
  const hasLinks = server.conversion.config.isOn('core.symlinks', true);
  const converted = await convertWrites(server, parent.tree, lastWrites);
  const files = lastWrites.map((write) => {
    const path = toRawPath(write.path);
    if (write.content === null) return { path, blob: null, entry: null };
    const blob = objects.identify('blob', write.content);
    // Without links, git keeps one in a plain file.
    const mode = !hasLinks && before.get(path)?.mode === '120000' ? '120000' : write.mode;
    return { path, blob, entry: { mode, id: converted?.get(path) ?? blob.id } };
  });
  const { tree, created } = await trees.edit(
    parent.tree,
    new Map(files.map(({ path, entry }) => [path, entry])),
  );
  // The bytes on disk of a converted file, which may be a secret's plain text, are never stored.
  const unwritten = [
    ...files.flatMap(({ path, blob }) => (blob && !converted?.has(path) ? blob : [])),
    ...created,
  ];
  if (converted) await inBatches(unwritten.splice(0).map((object) => () => objects.write(object)));
  const carriers = converted ? await lfs.carriers(tree, [parent.commit]) : [];
  const commit = objects.identifyCommit(tree, [parent.commit, ...carriers], message);
  const unjudged = files.filter(({ path, entry }) => entry && (!before.has(path) || isIgnoreFile(path)));

  const to = { commit: commit.id, tree };
  const steps = files.map(({ path, blob }) => ({ path, blob: blob?.id ?? null }));
  await transaction.run({ from: parent, to, steps }, [
    ...[...unwritten, commit].map((object) => () => objects.write(object)),
    ...lastWrites.map((write, index) => () => stage(`${transaction.stagingPrefix}${index}`, write)),
    () =>
      noteUnjudged(
        server,
        unjudged.map(({ path }) => path),
      ),
  ]);
  return to;
}

async function stage(file: string, write: FileWrite): Promise<void> {
  if (write.content === null) return;
  if (write.mode === '120000') await symlink(Buffer.from(write.content), file);
  else await writeFile(file, write.content, { mode: write.mode === '100755' ? 0o777 : 0o666, flush: true });
}

function refuseInvalid(options: WorkspaceOptions, writes: readonly FileWrite[]): void {
  const isExcluded = excludedPaths(options);
  const written = new Set(writes.filter((write) => write.content).map((write) => write.path));
  for (const { path, content } of writes) {
    if (!isTreePath(path) || GIT_DIRECTORY.test(path.replace(IGNORED_BY_HFS, ''))) {
      throw badPath(path, 'Give a path from the root of the repository that stays outside .git.');
    }
    if (path.split('/').some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) {
      throw badPath(path, `Shorten its names to ${MAX_NAME_BYTES} bytes each.`);
    }
    if (isExcluded(path)) {
      throw badPath(path, 'It is listed under `copy` in countersign.yml, so it is never committed.');
    }
    if (content === null) continue;
    const file = foldersAbove(path).find((folder) => written.has(folder));
    if (file !== undefined)
      throw badPath(path, `The same batch writes ${file} as a file. Rename one of them.`);
    if (content.length > options.maxNewFileBytes) {
      throw new CountersignError(
        'LIMIT',
        `${path} would be ${content.length} bytes, over the limit of ${options.maxNewFileBytes} for a new file ` +
          'in a checkpoint. Make it smaller, or raise the limit.',
      );
    }
  }
}

function badPath(path: string, advice: string): CountersignError {
  return new CountersignError('BAD_INPUT', `Cannot change ${JSON.stringify(path)}. ${advice}`);
}
