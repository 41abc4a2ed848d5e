import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { Repository } from '@countersign/workspace';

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

function asBadInput(error: unknown): never {
  const isMissing = error instanceof CountersignError && error.code === 'NOT_FOUND';
  throw isMissing ? new CountersignError('BAD_INPUT', error.message, { cause: error }) : error;
}
