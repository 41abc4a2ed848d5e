import { existsSync, utimesSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { nullWhenMissing } from '../files/if-present';
import type { RuleFile } from './attributes';
import { writeGitDirectory } from './isolation';
import { foldersAbove, pathOnDisk } from './raw-path';
import { tidiedFolder } from './scratch-folder';
import type { Store } from './store';
import type { UserConfig } from './user-config';

const FOLDER = 'base-files';

interface Request {
  readonly commit: string;
  readonly config: UserConfig;
  readonly ruleFiles: readonly RuleFile[];
  /** For a driver that may be a script in the tree. Otherwise the rule files are enough. */
  readonly isWhole: boolean;
  /** The user's. What it has beside the tree, such as node_modules, is linked. */
  readonly checkout: string | null;
}

/**
 * A folder that no session can write to, with a base commit's files in `files` and a git-dir in `git`. The user's
 * filters and drivers run there, and never in a workspace. It is a cache.
 */
export async function baseFiles(store: Store, request: Request): Promise<string> {
  const { commit, config, isWhole } = request;
  const parent = path.join(store.directory, FOLDER);
  const directory = path.join(parent, `${commit}-${config.digest.slice(0, 16)}${isWhole ? '-whole' : ''}`);
  if (existsSync(directory)) {
    utimesSync(directory, new Date(), new Date());
    return directory;
  }
  await tidiedFolder(store, FOLDER);
  const draft = await mkdtemp(`${directory}.draft-`);
  try {
    await fill(store, draft, request);
    await rename(draft, directory);
  } catch (error) {
    await removeAll(draft);
    if (!existsSync(directory)) throw error;
  }
  return directory;
}

async function fill(store: Store, directory: string, request: Request): Promise<void> {
  const { commit, config, ruleFiles, isWhole, checkout } = request;
  const files = path.join(directory, 'files');
  await mkdir(files);
  await writeGitDirectory(path.join(directory, 'git'), {
    objectFormat: store.objects.format,
    bare: false,
    files: { 'info/attributes': config.rules.localAttributes, attributes: config.rules.globalAttributes },
  });
  if (!isWhole) {
    for (const file of ruleFiles) {
      await mkdir(pathOnDisk(files, foldersAbove(file.path).at(-1) ?? ''), { recursive: true });
      await writeFile(pathOnDisk(files, file.path), file.content);
    }
    return;
  }
  const env = { GIT_WORK_TREE: files, GIT_INDEX_FILE: path.join(directory, 'index') };
  await store.git.bytes(['read-tree', '--reset', '-u', commit], { env });
  if (checkout === null) return;
  const taken = new Set([...(await readdir(files)), '.gitattributes']);
  for (const name of (await readdir(checkout).catch(nullWhenMissing)) ?? []) {
    if (!taken.has(name)) await symlink(path.join(checkout, name), path.join(files, name));
  }
}
