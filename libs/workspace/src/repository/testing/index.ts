import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Store } from '../../git';
import {
  fetchMain,
  type Files,
  temporaryDirectory,
  temporaryStore,
  TestRepository,
  testGit,
  writeFiles,
} from '../../git/testing';
import type { Landing } from '../landing/landing';
import { Repository } from '../repository';

/** A commit that only the store has: `files` on top of `parent`. */
export async function checkpoint(store: Store, parent: string, files: Files): Promise<string> {
  const directory = temporaryDirectory();
  const git = testGit(directory);
  const env = {
    GIT_DIR: store.directory,
    GIT_WORK_TREE: directory,
    GIT_INDEX_FILE: `${temporaryDirectory()}/index`,
  };
  await git.text(['read-tree', '--reset', '-u', parent], { env });
  writeFiles(directory, files);
  await git.text(['add', '--all', '--force'], { env });
  const tree = await git.text(['write-tree'], { env });
  return store.commitTree({ tree, parents: [parent], message: 'Checkpoint' });
}

/** Takes `files` as far as a session would before it lands on main. */
export async function prepareLanding(
  repository: Repository,
  files: Files,
): Promise<Landing & { store: Store }> {
  const store = await temporaryStore(await repository.objectFormat());
  const from = await fetchMain(store, repository.root);
  const tree = await store.treeOf(await checkpoint(store, from, files));
  const to = await repository.createCommit({ store, tree, parents: [from], message: 'Land' });
  return { store, branch: 'main', from, to };
}

export async function scene(
  start: Files,
  change: Files,
): Promise<{ user: TestRepository; repository: Repository; landing: Landing & { store: Store } }> {
  const user = await TestRepository.create(start);
  const repository = Repository.at(user.directory);
  return { user, repository, landing: await prepareLanding(repository, change) };
}

export function filesIn(directory: string): Record<string, string> {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(directory, path.join(entry.parentPath, entry.name)))
    .filter((file) => file.split('/')[0] !== '.git');
  return Object.fromEntries(files.map((file) => [file, readFileSync(path.join(directory, file), 'utf8')]));
}

/** Locks and scratch files in the git-dir. */
export function leftovers(user: TestRepository): string[] {
  return readdirSync(user.path('.git'), { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.lock$|^countersign-/.test(file),
  );
}

/** All that a refused landing must leave as it was. */
export async function stateOf(user: TestRepository): Promise<unknown> {
  return {
    files: filesIn(user.directory),
    index: await user.git.text(['ls-files', '--stage']),
    refs: await user.git.text(['show-ref', '--head']),
    leftovers: leftovers(user),
  };
}

export function statusOf(user: TestRepository): Promise<string[]> {
  return user.git.fields(['status', '--porcelain', '-z', '--untracked-files=all']);
}
