import type { LeftOut } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import { foldersAbove, pathOnDisk, type RawPath, readablePath } from '../git/raw-path';
import { type Difference, differences } from '../git/trees';
import { GITLINK_MODE } from '../git/types';
import { GitFolder } from './git-folder';
import type { ServerGit } from './server-git';

const MOST_NOTES = 50;

/** What was done in a workspace that git itself would not commit either. Call it after a whole scan. */
export async function leftBehind(
  server: ServerGit,
  own: GitFolder,
  {
    tree,
    staged,
    unrecorded,
  }: { tree: string; staged: readonly Difference[]; unrecorded: readonly string[] },
): Promise<LeftOut[]> {
  const { store, baseCommit } = server.place;
  const landing = new Map((await differences(store.git, baseCommit, tree)).map((one) => [one.path, one]));
  const more: LeftOut[] =
    unrecorded.length > MOST_NOTES
      ? [{ kind: 'MORE', path: '', detail: String(unrecorded.length - MOST_NOTES) }]
      : [];
  return [
    ...(await nestedRepositories(server, [...landing.values()])),
    ...(await refsOf(server, own)),
    ...staged.flatMap((one) => onlyStaged(one, landing.get(one.path))).slice(0, MOST_NOTES),
    ...unrecorded.slice(0, MOST_NOTES).map((path): LeftOut => ({ kind: 'IGNORED', path })),
    ...more,
  ];
}

function onlyStaged({ path: file, before, after }: Difference, landing: Difference | undefined): LeftOut[] {
  const path = readablePath(file);
  const lands = landing ? landing.after : before;
  if (after === null) return lands ? [{ kind: 'STAGED_ONLY', path, detail: 'The removal of' }] : [];
  if (after.mode === GITLINK_MODE && before && !landing)
    return [{ kind: 'STAGED_ONLY', path, detail: 'The new commit of' }];
  if (before && lands?.mode === before.mode && after.mode !== before.mode)
    return [{ kind: 'STAGED_ONLY', path, detail: 'The new mode of' }];
  return landing || after.mode === GITLINK_MODE ? [] : [{ kind: 'STAGED_EDIT', path }];
}

async function nestedRepositories({ place }: ServerGit, landing: readonly Difference[]): Promise<LeftOut[]> {
  const folders = new Set<RawPath>(landing.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])));
  const found: LeftOut[] = [];
  for (const folder of folders) {
    if (!(await statIfPresent(pathOnDisk(place.directory, `${folder}/.git`)))) continue;
    const nested = await GitFolder.below(place.directory, pathOnDisk(place.directory, folder).toString());
    // Many tools that start a package make an empty repository with it.
    if ((await nested?.refs())?.head !== undefined)
      found.push({ kind: 'NESTED_REPOSITORY', path: readablePath(folder) });
  }
  return found;
}

async function refsOf({ place: { store } }: ServerGit, own: GitFolder): Promise<LeftOut[]> {
  const { head, others, fetched } = await own.refs();
  const tags = (await own.looseRefs()).filter((ref) => ref.startsWith('refs/tags/'));
  const found = tags.slice(0, MOST_NOTES).map((path): LeftOut => ({ kind: 'GIT_TAG', path }));
  const branches = [...others].filter(
    ([ref, id]) => /^refs\/(heads\/|stash$)/.test(ref) && !fetched.includes(id),
  );
  const missing = await store.missing(branches.map(([, id]) => id));
  for (const [ref, id] of branches.filter(([, tip]) => missing.has(tip)).slice(0, MOST_NOTES)) {
    const { exitCode } = await store.git.attempt(
      ['merge-base', '--is-ancestor', id, head ?? ''],
      own.borrowed,
    );
    if (exitCode !== 0) found.push({ kind: 'GIT_REF', path: ref });
  }
  return found;
}
