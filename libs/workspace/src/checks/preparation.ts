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
import { LRUCache } from 'lru-cache';
import type { Store, TreeFile } from '../git';
import { hasContent } from '../git/trees';
import { digestOf, digestOfFile, listFiles, makeParents, pathInside, replaceWithCopy } from './files';
import { SetupFailure } from './setup-runner';

const DOTENV_NAME = /^\.env|\.env$|^\.dev\.vars$/;
const MOST_SETTINGS_FILES = 100;
const LARGEST_SETTINGS_BYTES = 64_000;

/** Within this time, a second write may leave a file's times as they are. */
const SETTLED_MS = 2000;

const digests = new LRUCache<string, string>({ max: 20_000 });

export interface Preparation {
  readonly config: ProjectConfig;
  /** The project's folder in the user's working copy, which `copy` reads. Null for a project that is a URL. */
  readonly sourceDirectory: string | null;
  /** The project's folder within the repository; '' for the root. */
  readonly subdirectory: string;
}

interface CopiedFile {
  readonly path: string;
  readonly source: string;
}

/** A change of this key means that a workspace needs its setup again. It is the same in every process. */
export async function setupKey(store: Store, tree: string, preparation: Preparation): Promise<string> {
  const { config, subdirectory } = preparation;
  const isInput = (file: TreeFile): boolean =>
    // Setup may be what fills a submodule.
    !hasContent(file) || isSetupInput(config, posix.relative(`/${subdirectory}`, `/${file.path}`));
  const inputs = config.setup
    ? (await store.listFiles(tree)).filter(isInput).map(({ path, blob }) => [path, blob])
    : [];
  const copies = await digestOfCopies(await copiedFiles(preparation));
  const env = Object.keys(config.env).length > 0 ? config.env : undefined;
  return digestOf({ setup: config.setup, subdirectory, inputs, copies, env });
}

/** Of the content of what `copy` brings in. Null when that is nothing. */
export async function copiesDigest(preparation: Preparation): Promise<string | null> {
  const copies = await digestOfCopies(await copiedFiles(preparation));
  return copies.length > 0 ? digestOf(copies) : null;
}

export async function digestOfCopies(files: readonly CopiedFile[]): Promise<string[][]> {
  const copies = [];
  for (const { path, source } of files) {
    // The gate asks at every look, and the change time cannot be set back.
    const { ino, size, ctimeNs } = await stat(source, { bigint: true });
    const version = `${source} ${ino} ${size} ${ctimeNs}`;
    const digest = digests.get(version) ?? (await digestOfFile(source));
    if (Date.now() - Number(ctimeNs / 1_000_000n) > SETTLED_MS) digests.set(version, digest);
    copies.push([path, digest]);
  }
  return copies;
}

/** Copies what `copy` lists into a checkout's project folder, and returns the paths. Rejects with a `SetupFailure`. */
export async function copyListed(
  projectDirectory: string,
  preparation: Preparation,
  say: (line: string) => void,
): Promise<string[]> {
  const { config, sourceDirectory } = preparation;
  const copied: CopiedFile[] = [];
  try {
    for (const entry of config.copy) {
      const files = await copiedFiles({ ...preparation, config: { ...config, copy: [entry] } });
      if (sourceDirectory === null)
        say(`Not copied: ${entry}, because a project that is a URL has no checkout to copy from.`);
      else if (files.length === 0) say(`Not copied: there is no file at ${join(sourceDirectory, entry)}.`);
      await copyFiles(files, projectDirectory, say);
      copied.push(...files);
    }
  } catch (cause) {
    const error = `Could not copy what "copy" lists: ${messageOf(cause)}. Fix that, or take it off the list.`;
    const machineFault = { missingProgram: null };
    throw new SetupFailure({
      outcome: 'error',
      exitCode: null,
      durationMs: 0,
      droppedBytes: 0,
      error,
      machineFault,
    });
  }
  return copied.map(({ path }) => posix.join(preparation.subdirectory, path));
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

export async function copyFiles(
  files: readonly CopiedFile[],
  projectDirectory: string,
  say: (line: string) => void,
): Promise<void> {
  for (const { path, source } of files) {
    const obstacle = await makeParents(projectDirectory, path);
    if (obstacle === null) await replaceWithCopy(source, join(projectDirectory, path));
    else say(`Not copied: ${path}, because ${obstacle} is a link or a file in this checkout.`);
  }
}

export async function copiedFiles({ config, sourceDirectory }: Preparation): Promise<CopiedFile[]> {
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
