import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import {
  CountersignError,
  decodeUserFile,
  DETECTION_FILES,
  detectProjectConfig,
  parseProjectConfig,
  type ProjectConfig,
  renderProjectConfig,
} from '@countersign/core';
import { hasCode } from '@countersign/workspace';
import { RULES_FILE } from './locate';

/** The rules as the user's checkout has them. Only those on the target branch are in force. */
export async function readLocalRules(folder: string): Promise<ProjectConfig> {
  return (await hasLocalRules(folder))
    ? parseProjectConfig(await readText(folder, RULES_FILE))
    : detectRules(folder);
}

export async function hasLocalRules(folder: string): Promise<boolean> {
  return (await readdir(folder)).includes(RULES_FILE);
}

/** Returns the file's path. */
export async function writeRules(folder: string, config: ProjectConfig, overwrite: boolean): Promise<string> {
  const file = path.join(folder, RULES_FILE);
  await writeFile(file, renderProjectConfig(config), { flag: overwrite ? 'w' : 'wx' }).catch(
    (error: unknown) => {
      throw hasCode(error, 'EEXIST')
        ? new CountersignError('CONFLICT', `${file} exists already. Edit it, or replace it with --force.`)
        : error;
    },
  );
  return file;
}

export async function detectRules(folder: string): Promise<ProjectConfig> {
  const names = await readdir(folder);
  const present = DETECTION_FILES.filter((name) => names.includes(name));
  const contents = await Promise.all(
    present.map(async (name) => [name, await readText(folder, name)] as const),
  );
  return detectProjectConfig({ names, contents: new Map(contents) });
}

async function readText(folder: string, name: string): Promise<string> {
  return decodeUserFile(await readFile(path.join(folder, name)));
}
