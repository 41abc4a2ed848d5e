import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { expandHome } from '@countersign/workspace';
import type { ProjectEntity } from '../projects/project.entity';
import type { Rules } from '../projects/rules.service';
import type { Wish } from './sandbox-grants.service';

/** The variables that rules take from the server. */
export function passedOn({ config }: Rules): { name: string; from: string; only?: 'setup' }[] {
  return Object.entries(config.env).flatMap(([name, value]) =>
    typeof value === 'string' ? [] : { name, ...value },
  );
}

export function variableWishes({ id: projectId }: ProjectEntity, rules: Rules): Wish[] {
  const names = new Set(passedOn(rules).map(({ from }) => from));
  return [...names].map((subject) => ({ projectId, kind: 'VARIABLE', subject }));
}

/** By check. Links are resolved, so that a grant names the folder that is really read. */
export function heldOutFolders({ root, url }: ProjectEntity, { config, folder }: Rules): Map<string, string> {
  const entries = Object.entries(config.heldOut).map(([check, given]): [string, string] => {
    const place = path.resolve(url === null ? path.join(root, folder) : '/', expandHome(given));
    return [check, existsSync(place) ? realpathSync(place) : place];
  });
  return new Map(entries);
}

/** A folder in the user's checkout is the project's own. */
export function folderWishes({ id: projectId, root, url }: ProjectEntity, folders: Iterable<string>): Wish[] {
  const outside = [...new Set(folders)].filter(
    (folder) => url !== null || !folder.startsWith(root + path.sep),
  );
  return outside.map((subject) => ({ projectId, kind: 'PATH', subject }));
}
