import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { gitUrlKey, isGitUrl, Repository } from '@countersign/workspace';

export const RULES_FILE = 'countersign.yml';

/**
 * A folder that the user names is the project, even inside a repository. Otherwise it is the nearest
 * folder with a countersign.yml, or the repository's root, so that it does not matter where they stand.
 */
export async function locateProject(named: string | undefined): Promise<string> {
  const { repository, subdirectory } = await Repository.discover(named ?? process.cwd()).catch(asBadInput);
  let folder = path.join(repository.root, subdirectory);
  if (named !== undefined) return folder;
  while (folder !== repository.root && !existsSync(path.join(folder, RULES_FILE)))
    folder = path.dirname(folder);
  return folder;
}

/** Standing outside a repository is no fault, but naming a folder that is none is. */
export function locateProjectIfAny(named: string | undefined): Promise<string | null> {
  return locateProject(named).catch((error: unknown) => {
    if (named === undefined && error instanceof CountersignError && error.code === 'BAD_INPUT') return null;
    throw error;
  });
}

/** The project whose URL leads to the same place as `address`, which is a URL or a folder of a clone. */
export async function byUrl<Project extends { path: string }>(
  projects: readonly Project[],
  address: string,
): Promise<Project | undefined> {
  const remote = projects.filter((project) => isGitUrl(project.path));
  if (remote.length === 0) return undefined;
  const url = isGitUrl(address) ? address : await originOf(address);
  return url === null ? undefined : remote.find((project) => gitUrlKey(project.path) === gitUrlKey(url));
}

export function checkedOutBranch(folder: string): Promise<string | null> {
  return Repository.at(folder).checkedOutBranch();
}

async function originOf(folder: string): Promise<string | null> {
  const { repository, subdirectory } = await Repository.discover(folder);
  const origin = await repository.originUrl();
  return origin !== null && isGitUrl(origin) ? `${origin}#${subdirectory}` : null;
}

function asBadInput(error: unknown): never {
  const isMissing = error instanceof CountersignError && error.code === 'NOT_FOUND';
  throw isMissing ? new CountersignError('BAD_INPUT', error.message, { cause: error }) : error;
}
