import { readFile, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import {
  CountersignError,
  decodeUserFile,
  isSetupInput,
  messageOf,
  type ProjectConfig,
  secretsInSettings,
} from '@countersign/core';
import { type CommandResult, runCommand, type RunControls } from '../commands';
import type { Store, TreeFile } from '../git';
import { hasContent } from '../git/trees';
import { digestOf, digestOfFile, listFiles, makeParents, pathInside, replaceWithCopy } from './files';

const DOTENV_NAME = /^\.env|\.env$|^\.dev\.vars$/;
const MOST_SETTINGS_FILES = 100;
const LARGEST_SETTINGS_BYTES = 64_000;

export interface Preparation {
  readonly config: ProjectConfig;
  /** The project's folder in the user's working copy, which `copy` reads. Null for a project that is a URL. */
  readonly sourceDirectory: string | null;
  /** The project's folder within the repository; '' for the root. */
  readonly subdirectory: string;
}

/** Equal keys mean that copy and setup would make the same thing. */
export async function setupKey(store: Store, tree: string, preparation: Preparation): Promise<string> {
  return setupKeyOfFiles(await store.listFiles(tree), preparation);
}

export async function setupKeyOfFiles(files: readonly TreeFile[], preparation: Preparation): Promise<string> {
  const { config, subdirectory } = preparation;
  const isInput = (file: TreeFile): boolean =>
    // Setup may be what fills a submodule.
    !hasContent(file) || isSetupInput(config, posix.relative(`/${subdirectory}`, `/${file.path}`));
  const inputs = config.setup ? files.filter(isInput).map(({ path, blob }) => [path, blob]) : [];
  const copies = [];
  for (const { path, source } of await copiedFiles(preparation))
    copies.push([path, await digestOfFile(source)]);
  return digestOf({ setup: config.setup, subdirectory, inputs, copies });
}

/** Copies what `copy` lists into a checkout's project folder, then runs `setup` there. */
export async function prepareDirectory(
  projectDirectory: string,
  preparation: Preparation,
  controls: RunControls,
): Promise<CommandResult> {
  const done = { outcome: 'exited', exitCode: 0, durationMs: 0, droppedBytes: 0, error: null } as const;
  const say = (line: string): void => controls.onOutput('stderr', controls.redactor.redact(`${line}\n`));
  try {
    for (const entry of preparation.config.copy) await copyEntry(entry, projectDirectory, preparation, say);
  } catch (error) {
    const cause = `Could not copy what "copy" lists: ${messageOf(error)}. Fix that, or take it off the list.`;
    return { ...done, outcome: 'error', exitCode: null, error: controls.redactor.redact(cause) };
  }
  const { setup } = preparation.config;
  if (!setup) return done;
  return runCommand({
    ...controls,
    sandbox: controls.sandbox?.with({ isSetup: true }),
    command: setup,
    cwd: projectDirectory,
  });
}

/** The secrets in what `copy` brings in. That may be a folder of data, so only its dotenv files are always read. */
export async function copiedSecrets(preparation: Preparation): Promise<string[]> {
  const secrets = [];
  const depthOf = ({ path }: { path: string }): number => path.split('/').length;
  const files = (await copiedFiles(preparation)).toSorted((one, other) => depthOf(one) - depthOf(other));
  for (const [index, { path, source }] of files.entries()) {
    const isRead =
      DOTENV_NAME.test(posix.basename(path)) ||
      (index < MOST_SETTINGS_FILES && (await stat(source)).size <= LARGEST_SETTINGS_BYTES);
    if (isRead) secrets.push(...secretsInSettings(decodeUserFile(await readFile(source))));
  }
  return secrets;
}

async function copyEntry(
  entry: string,
  projectDirectory: string,
  { sourceDirectory }: Preparation,
  say: (line: string) => void,
): Promise<void> {
  if (sourceDirectory === null) {
    say(`Not copied: ${entry}, because a project that is a URL has no checkout to copy from.`);
    return;
  }
  const files = await filesOfEntry(sourceDirectory, entry);
  if (files.length === 0) say(`Not copied: there is no file at ${join(sourceDirectory, entry)}.`);
  for (const path of files) {
    const obstacle = await makeParents(projectDirectory, path);
    if (obstacle === null) await replaceWithCopy(join(sourceDirectory, path), join(projectDirectory, path));
    else say(`Not copied: ${path}, because ${obstacle} is a link or a file in this checkout.`);
  }
}

async function copiedFiles({
  config,
  sourceDirectory,
}: Preparation): Promise<{ path: string; source: string }[]> {
  if (sourceDirectory === null) return [];
  const paths = await Promise.all(config.copy.map((entry) => filesOfEntry(sourceDirectory, entry)));
  return paths.flat().map((path) => ({ path, source: join(sourceDirectory, path) }));
}

function filesOfEntry(sourceDirectory: string, entry: string): Promise<string[]> {
  const path = pathInside(sourceDirectory, join(sourceDirectory, entry));
  if (!path || path.toLowerCase().split('/').includes('.git')) {
    throw new CountersignError(
      'BAD_INPUT',
      `"copy" lists ${entry}. List only paths in the project, outside .git.`,
    );
  }
  return listFiles(sourceDirectory, path);
}
