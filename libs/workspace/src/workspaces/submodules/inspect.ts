import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { type LeftOut, listOf } from '@countersign/core';
import { statIfPresent } from '../../files/if-present';
import { pathOnDisk, rawFields, type RawPath, readablePath, toRawPath } from '../../git/raw-path';
import type { TreeEntry } from '../../git/tree-editor';
import { GITLINK_MODE } from '../../git/types';
import { blobOnDisk, isRealFolder, startOf } from '../disk';
import { GitFolder } from '../git-folder';
import { listIndex } from '../index-edits';
import type { ServerGit } from '../server-git';
import { type Declaration, parseDeclarations } from './declarations';
import { Submodule } from './submodule';

const GITMODULES_BYTES = 2 ** 20;

/** How a submodule on disk stands to the index. */
export interface SubmoduleState {
  readonly path: string;
  /** What the index should have: a commit, null for nothing, or undefined for what it has. */
  readonly commit?: string | null;
  /** The commit came from the workspace, so the checkpoint must hold it for other machines. */
  readonly isAdopted?: boolean;
  readonly leftOut?: LeftOut;
  /** It has a stash or a branch that nothing else holds. */
  readonly hasOwnRefs?: boolean;
}

export async function declaredOnDisk({ place }: ServerGit): Promise<Map<string, Declaration>> {
  return parseDeclarations(
    place.store,
    await startOf(path.join(place.directory, '.gitmodules'), GITMODULES_BYTES),
  );
}

/** Looks at each submodule that the index has or the checkout declares. Git is never started inside one. */
export async function inspectSubmodules(
  server: ServerGit,
  index: ReadonlyMap<RawPath, TreeEntry>,
  top = server.place.directory,
): Promise<SubmoduleState[]> {
  const recorded = new Map<string, string>();
  for (const [file, { mode, id }] of index) if (mode === GITLINK_MODE) recorded.set(readablePath(file), id);
  const declared = await declaredOnDisk(server);
  const folders = new Set([...recorded.keys(), ...declared.keys()]);
  if (folders.size === 0) return [];
  const open = await Submodule.opener(server);
  const states: SubmoduleState[] = [];
  for (const folder of folders) {
    const submodule = await open(folder, declared.get(folder));
    const facts = { top, recorded: recorded.get(folder), isDeclared: declared.has(folder) };
    states.push({ path: folder, ...(await inspect(server, submodule, facts)) });
  }
  return states;
}

async function inspect(
  { place: { store, directory: root } }: ServerGit,
  submodule: Submodule,
  { top, recorded, isDeclared }: { top: string; recorded: string | undefined; isDeclared: boolean },
): Promise<Omit<SubmoduleState, 'path'>> {
  const edited = (files: readonly string[]): LeftOut | undefined =>
    files.length === 0
      ? undefined
      : { kind: 'SUBMODULE_EDITED', path: submodule.path, detail: listOf(files, 5) };
  const unpublished = { leftOut: { kind: 'SUBMODULE_UNPUBLISHED', path: submodule.path } } as const;
  const directory = path.join(root, submodule.path);
  if (!(await isRealFolder(root, toRawPath(submodule.path)))) return recorded ? { commit: null } : {};
  const own = await GitFolder.below(top, directory);
  if (!own) {
    if (!recorded) return {};
    // With neither a declaration nor a `.git`, its files have become this repository's.
    return !isDeclared && submodule.trusted
      ? { commit: null }
      : { leftOut: edited(await readdir(directory)) };
  }

  const { head, others, fetched } = await own.refs();
  if (head === undefined) return unpublished;
  const isMoved = head !== recorded;
  let tree = head;
  let isAdopted = false;
  if (isMoved && !submodule.trusted) {
    const tags = [...others].filter(([ref]) => ref.startsWith('refs/tags/')).map(([, id]) => id);
    const input = [head, ...[...fetched, ...tags].map((id) => `^${id}`), ''].join('\n');
    const ahead = await store.git.attempt(['rev-list', '--max-count=1', '--stdin'], {
      ...own.borrowed,
      input,
    });
    isAdopted = ahead.exitCode === 0 && ahead.stdout.length === 0 && (await submodule.adopt(own, head));
    if (!isAdopted) return unpublished;
  } else if (isMoved) {
    if (!(await submodule.obtain(head))) return unpublished;
  } else if (!(await store.isComplete(head))) {
    // Someone else has filled it. Its files are enough to tell whether they were edited.
    tree = (await store.git.attempt(['rev-parse', `${head}^{tree}`], own.borrowed)).stdout.toString().trim();
    if (!(await store.isComplete(tree)) && !(await submodule.adopt(own, tree))) return unpublished;
  }

  const kept = [...others].filter(([ref, id]) => !ref.startsWith('refs/tags/') && !fetched.includes(id));
  const inside = await editsIn(await submodule.open(root), tree, top);
  return {
    ...(isMoved && { commit: head, isAdopted }),
    leftOut: edited(inside.files),
    hasOwnRefs: inside.hasOwnRefs || (await store.missing(kept.map(([, id]) => id))).size > 0,
  };
}

async function editsIn(
  server: ServerGit,
  tree: string,
  top: string,
): Promise<{ files: string[]; hasOwnRefs: boolean }> {
  const { git } = server;
  await server.writeRules();
  await server.loadIndex(tree);
  await git.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
  const changed = rawFields(await git.bytes(['diff-files', '-z', '--name-only', '--ignore-submodules=all']));
  const added = await git.fields([
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--directory',
    '--no-empty-directory',
  ]);
  const index = await listIndex(git);
  const nested = await inspectSubmodules(server, index, top);
  const files: string[] = [];
  for (const file of changed) {
    // One that was committed before its attributes were looks edited to git.
    const blob = await blobOnDisk(server.place.store.objects, pathOnDisk(git.directory, file));
    if (blob !== index.get(file)?.id || (await modeDiffers(git.directory, file, index.get(file))))
      files.push(readablePath(file));
  }
  const moved = nested
    .filter(({ commit, leftOut }) => commit !== undefined || leftOut)
    .map((state) => state.path);
  return { files: [...files, ...added, ...moved], hasOwnRefs: nested.some(({ hasOwnRefs }) => hasOwnRefs) };
}

async function modeDiffers(root: string, file: RawPath, entry: TreeEntry | undefined): Promise<boolean> {
  const stats = await statIfPresent(pathOnDisk(root, file));
  return Boolean(stats?.isFile() && stats.mode & 0o100) !== (entry?.mode === '100755');
}
