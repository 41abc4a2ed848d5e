import { appendFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { LeftOut } from '@countersign/core';
import { readIfPresent } from '../files/if-present';
import { rawFields, rawInput, type RawPath, readablePath } from '../git/raw-path';
import { differences } from '../git/trees';
import { addFiles } from './add-files';
import { removeEntries, setEntries } from './index-edits';
import type { ServerGit } from './server-git';

// A landing holds what one `git add` would make of the files. An earlier checkpoint was made under earlier rules.

export function isIgnoreFile(file: RawPath): boolean {
  return /(^|\/)\.gitignore$/.test(file);
}

function listFile(server: ServerGit): string {
  return path.join(server.gitDirectory, 'unjudged');
}

/** Notes files that were stored without asking the ignore rules. With a `.gitignore` among them, all new files are. */
export async function noteUnjudged(server: ServerGit, files: readonly RawPath[]): Promise<void> {
  if (files.length > 0) await appendFile(listFile(server), rawInput(files));
}

/** Takes the noted files out of the index if they are new and ignored, unless someone has `forced` them. */
export async function dropIgnored(server: ServerGit, forced: ReadonlySet<RawPath>): Promise<void> {
  const noted = new Set(rawFields((await readIfPresent(listFile(server))) ?? Buffer.alloc(0)));
  if (noted.size === 0) return;
  const { store, baseCommit } = server.place;
  const hasNewRules = [...noted].some(isIgnoreFile);
  const listed = rawFields(
    await server.git.bytes(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
  );
  const ignored = listed.filter((file) => (hasNewRules || noted.has(file)) && !forced.has(file));
  const onBase = ignored.length > 0 && (await store.trees.find(await store.treeOf(baseCommit), ignored));
  const dropped = onBase ? ignored.filter((file) => !onBase.has(file)) : [];
  // The note stays until a checkpoint is known to be without them.
  if (dropped.length === 0) await rm(listFile(server));
  await removeEntries(server.git, dropped);
}

/**
 * Adds the session's files again when the attributes, the base or the user's settings have changed, so that one
 * which must now be encrypted is. Null when nothing has changed.
 */
export async function addAgain(
  server: ServerGit,
  tree: string,
  isWanted: (file: RawPath) => boolean,
): Promise<LeftOut[] | null> {
  const { store, baseCommit } = server.place;
  const stamp = server.conversion.stampOf(await store.ruleFiles(tree));
  if (server.source.isAway || stamp === (await server.remembered('added'))) return null;
  const empty = store.objects.identify('blob', Buffer.alloc(0)).id;
  const files = (await differences(store.git, baseCommit, tree)).flatMap(({ path: file, before, after }) =>
    after?.mode.startsWith('10') && isWanted(file)
      ? [{ file, after, onBase: before?.mode.startsWith('10') ? before.id : empty }]
      : [],
  );
  // Under `text=auto`, git goes by the line endings that the index has.
  await setEntries(
    server.git,
    files.map(({ file, after, onBase }) => [file, { mode: after.mode, id: onBase }]),
  );
  const leftOut = await addFiles(
    server,
    files.map(({ file }) => file),
  );
  const failed = new Set(leftOut.map((one) => one.path));
  await setEntries(
    server.git,
    files.filter(({ file }) => failed.has(readablePath(file))).map(({ file, after }) => [file, after]),
  );
  if (leftOut.length === 0) await server.remember('added', stamp);
  return leftOut;
}
