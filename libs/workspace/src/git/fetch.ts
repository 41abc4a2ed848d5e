import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CountersignError } from '@countersign/core';
import {
  commonDirectoryOf,
  remoteGit,
  SYNCED,
  textOrNull,
  userGit,
  userVariables,
} from '../repository/user-git';
import type { Git, GitResult } from './git';
import { quote, shellWord } from './isolation';
import { inScratchFolder } from './scratch-folder';
import type { Source } from './source';
import type { Store } from './store';

const LOCK_ATTEMPTS = 20;
const LOCK_PAUSE_MS = 100;
// The source is the user's: their own `safe.directory` decides whether it may be read.
const AS_USER = 'env -u GIT_CONFIG_GLOBAL -u GIT_CONFIG_NOSYSTEM';
const PROMISORS = ['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$'];
const NO_UPKEEP = '-c gc.auto=0 -c maintenance.auto=false -c fetch.writeCommitGraph=false';
export const TRANSFER_TIMEOUT_MS = 30 * 60_000;
export const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];

/** A base's ref is written only once all its objects have arrived, and keeps them when the branch is rewritten. */
export async function hasBase(store: Git, commit: string): Promise<boolean> {
  return (await store.attempt(['show-ref', '--verify', '--quiet', baseRef(commit)])).exitCode === 0;
}

export async function fetchBase(store: Store, sourcePath: string, commit: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { stderr } = await fetchFromFolder(store, sourcePath, [], [`+${commit}:${baseRef(commit)}`]);
    if (await hasBase(store.git, commit)) return;
    // Another process that shares the store may be updating its list of shallow commits.
    if (attempt === LOCK_ATTEMPTS || !/\.lock|shallow file has changed/.test(stderr)) {
      throw new CountersignError(
        'UNAVAILABLE',
        `Could not copy commit ${commit} from ${sourcePath}: ${stderr.trim()}\n` +
          'Check that repository with `git fsck`. If it is a partial clone, its remote must be within reach.',
      );
    }
    await delay(LOCK_PAUSE_MS);
  }
}

export function baseRef(commit: string): string {
  return `refs/bases/${commit}`;
}

/** Fetches from the user's repository, or with their credentials from a URL. */
export function fetchInto(
  store: Store,
  { url, gitDirectory }: Pick<Source, 'url' | 'gitDirectory'>,
  options: readonly string[],
  refspecs: readonly string[],
): Promise<GitResult> {
  if (url === null) return fetchFromFolder(store, gitDirectory ?? '', options, refspecs);
  // Only bases are offered as what we have: the remote has never seen a checkpoint.
  const own = ['--no-auto-gc', `--negotiation-tip=${baseRef('*')}`];
  return remoteGit(store.directory, { GIT_DIR: store.directory }).attempt(
    [...SYNCED, ...FETCH, ...own, ...options, '--', url, ...refspecs],
    { timeoutMs: TRANSFER_TIMEOUT_MS },
  );
}

async function fetchFromFolder(
  store: Store,
  folder: string,
  options: readonly string[],
  refspecs: readonly string[],
): Promise<GitResult> {
  const fetch = (variables: Record<string, string>, settings = ''): Promise<GitResult> => {
    const assignments = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
    const uploadPack = `${AS_USER} ${assignments.join(' ')} git ${settings} upload-pack`;
    const args = [
      ...FETCH,
      ...options,
      '--update-shallow',
      `--upload-pack=${uploadPack}`,
      folder,
      ...refspecs,
    ];
    return store.git.attempt(args);
  };
  const result = await fetch({ ...userVariables(), GIT_NO_LAZY_FETCH: '1' });
  const source = userGit(folder);
  if (result.exitCode === 0 || !existsSync(folder) || !(await textOrNull(source, PROMISORS))) return result;

  // A partial clone gets what it lacks from its remote. That goes to a folder of ours, so that it stays partial.
  return inScratchFolder(store, async (scratch) => {
    const known = [path.join(await commonDirectoryOf(source), 'objects'), store.objects.directory];
    const objects = {
      GIT_OBJECT_DIRECTORY: scratch,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: known.map(quote).join(path.delimiter),
    };
    return fetch({ ...userVariables(), ...objects, GIT_NO_LAZY_FETCH: '0' }, NO_UPKEEP);
  });
}
