import { hasConflictMarkers, hasLeftoverMarkers } from '@countersign/core';
import { Conversion } from './conversion';
import { fullMerge } from './full-merge';
import { type Git, GitError } from './git';
import { writeGitDirectory } from './isolation';
import { resolutionsOf, strategyArguments } from './merge-settings';
import type { ObjectDatabase } from './objects';
import { inScratchFolder } from './scratch-folder';
import type { Store } from './store';
import { hasContent, listTree } from './trees';
import type { Conflict, MergeCommits, MergeResult } from './types';

/** A fixed date makes a repeated merge reuse its synthetic commits. */
const FIXED_DATE = { GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' };
const MERGE = ['merge-tree', '--write-tree', '-z', '--name-only', '--messages', 'session', 'target'];

/** Merges as the user's git would on the target: with its attributes, and their settings and drivers. */
export async function merge(store: Store, commits: MergeCommits): Promise<MergeResult> {
  const { git, objects } = store;
  const conversion = await Conversion.on(store, commits.trusted ?? commits.theirs, { uses: 'merge' });
  const { branch } = commits;
  const strategy = branch === undefined ? [] : strategyArguments(conversion.config, branch);
  const resolutions = branch === undefined ? null : resolutionsOf(store.source, conversion.config);
  // `merge-tree --merge-base` needs git 2.40. Two children of one root leave it no other base to find.
  const copy = (commit: string, label: string, ...parent: string[]): Promise<string> =>
    git.text(['commit-tree', '-m', label, ...parent, `${commit}^{tree}`], { env: FIXED_DATE });
  const base = await copy(commits.base, 'base');
  const [session, target] = await Promise.all([
    copy(commits.ours, 'session', '-p', base),
    copy(commits.theirs, 'target', '-p', base),
  ]);

  // Markers carry the names that git is given, so each merge gets a git-dir with just these two branches.
  return inScratchFolder(store, async (gitDirectory) => {
    await writeGitDirectory(gitDirectory, {
      objectFormat: objects.format,
      bare: false,
      files: {
        'refs/heads/session': `${session}\n`,
        'refs/heads/target': `${target}\n`,
        'info/attributes': conversion.config.rules.localAttributes,
      },
    });
    const plain = await mergeTrees(conversion.git(conversion.files, { GIT_DIR: gitDirectory }, 'ADD'));
    const conflicts = await inspect(git, objects, plain.tree, plain.paths);
    const mayBeResolved = resolutions !== null && conflicts.some(({ hasMarkers }) => hasMarkers);
    if (strategy.length === 0 && !mayBeResolved) return { tree: plain.tree, conflicts };

    const { tree, paths } = await fullMerge(conversion, { gitDirectory, base, strategy, resolutions });
    const isSteered = tree !== plain.tree || conflicts.length > 0;
    return { tree, conflicts: await inspect(git, objects, tree, paths), isSteered };
  });
}

async function mergeTrees(git: Git): Promise<{ tree: string; paths: string[] }> {
  const result = await git.attempt(MERGE);
  const [tree, ...fields] = result.stdout.toString().split('\0');
  const paths = result.exitCode === 1 ? conflictedPaths(fields) : [];
  if (!tree || (result.exitCode !== 0 && paths.length === 0))
    throw new GitError(git.directory, MERGE, result);
  return { tree, paths };
}

/** After the files come the messages. A conflict over a renamed folder is named only there. */
function conflictedPaths(fields: readonly string[]): string[] {
  const end = fields.indexOf('');
  const paths = new Set(fields.slice(0, end));
  for (let start = end + 1; start < fields.length - 1;) {
    const count = Number(fields[start]);
    const named = fields.slice(start + 1, start + 1 + count);
    const isConflict = fields[start + 1 + count]?.startsWith('CONFLICT');
    if (isConflict && !named.some((file) => paths.has(file))) for (const file of named) paths.add(file);
    start += count + 3;
  }
  return [...paths];
}

export async function unresolved(
  git: Git,
  objects: ObjectDatabase,
  conflicts: readonly Conflict[],
  tree: string,
): Promise<Conflict[]> {
  const paths = conflicts.map((conflict) => conflict.path);
  const present = await inspect(git, objects, tree, paths);
  const marked = conflicts.flatMap(({ hasMarkers, blob }, index) =>
    hasMarkers ? [blob, present[index]?.blob] : [],
  );
  const contents = await objects.read(marked.filter((blob) => typeof blob === 'string'));
  const textOf = (blob: string | null | undefined): string =>
    contents.get(blob ?? '')?.toString('latin1') ?? '';
  return conflicts.filter(({ hasMarkers, blob }, index) => {
    const now = present[index];
    return hasMarkers
      ? now?.hasMarkers || hasLeftoverMarkers(textOf(now?.blob), textOf(blob))
      : now?.blob === blob;
  });
}

async function inspect(
  git: Git,
  objects: ObjectDatabase,
  tree: string,
  paths: string[],
): Promise<Conflict[]> {
  if (paths.length === 0) return [];
  const wanted = new Set(paths);
  const files = (await listTree(git, tree)).filter((file) => wanted.has(file.path));
  const blobs = new Map(files.map((file) => [file.path, file.blob]));
  const contents = await objects.read(files.filter(hasContent).map((file) => file.blob));
  return paths.map((file) => {
    const blob = blobs.get(file) ?? null;
    const text = blob === null ? undefined : contents.get(blob)?.toString('latin1');
    return { path: file, blob, hasMarkers: hasConflictMarkers(text ?? '') };
  });
}
