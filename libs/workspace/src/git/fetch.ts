import { setTimeout as delay } from 'node:timers/promises';
import { CountersignError } from '@countersign/core';
import type { Git } from './git';

const LOCK_ATTEMPTS = 20;
const LOCK_PAUSE_MS = 100;
// The source is the user's: their own `safe.directory` decides whether it may be read.
const UPLOAD_PACK = 'env -u GIT_CONFIG_GLOBAL -u GIT_CONFIG_NOSYSTEM git upload-pack';
export const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];

/** A base's ref is written only once all its objects have arrived, and keeps them when the branch is rewritten. */
export async function hasBase(store: Git, commit: string): Promise<boolean> {
  return (await store.attempt(['show-ref', '--verify', '--quiet', baseRef(commit)])).exitCode === 0;
}

export async function fetchBase(store: Git, sourcePath: string, commit: string): Promise<void> {
  const refspec = `+${commit}:${baseRef(commit)}`;
  const args = [...FETCH, '--update-shallow', `--upload-pack=${UPLOAD_PACK}`, sourcePath, refspec];
  for (let attempt = 1; ; attempt++) {
    const { stderr } = await store.attempt(args);
    if (await hasBase(store, commit)) return;
    // Another process that shares the store may be updating its list of shallow commits.
    if (attempt === LOCK_ATTEMPTS || !/\.lock|shallow file has changed/.test(stderr)) {
      throw new CountersignError(
        'UNAVAILABLE',
        `Could not copy commit ${commit} from ${sourcePath}: ${stderr.trim()}\n` +
          'Check that repository with `git fsck`. If it is a partial clone, fetch its missing objects first.',
      );
    }
    await delay(LOCK_PAUSE_MS);
  }
}

export function baseRef(commit: string): string {
  return `refs/bases/${commit}`;
}
