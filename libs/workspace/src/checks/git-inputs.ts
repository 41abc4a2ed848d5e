import type { Store } from '../git';
import { sharedSettings } from '../workspaces/shared-config';
import { digestOf } from './files';
import { otherBranches } from './watched-branches';

/** Git rewrites these whenever a branch is made, pushed or deleted. */
const OF_A_BRANCH = /^branch\..+\./;

/** Of the configuration that a check's git is given. */
export async function gitSettingsDigest(store: Store): Promise<string> {
  const config = await store.source.config();
  return digestOf([sharedSettings(config).filter(([key]) => !OF_A_BRANCH.test(key)), config.rules]);
}

export async function tagsDigest({ mirror }: Store): Promise<string> {
  return digestOf([...(await mirror.present('tags'))]);
}

/** Of what a check finds besides `checkedOut`. */
export async function branchesDigest({ mirror }: Store, checkedOut: string): Promise<string> {
  return digestOf(otherBranches(await mirror.present('heads', 'remotes'), checkedOut));
}
