import { posix } from 'node:path';
import {
  decodeUserFile,
  DETECTION_FILES,
  detectProjectConfig,
  parseProjectConfig,
  RULES_FILES,
  type ProjectConfig,
} from '@countersign/core';
import type { Store } from '../git';

export interface ProjectRules {
  readonly source: 'FILE' | 'DETECTED';
  readonly config: ProjectConfig;
  readonly text: string | null;
}

/** The rules at a commit. They come from git's objects, so no workspace or working copy has a say. */
export async function readProjectRules(
  store: Store,
  commit: string,
  subdirectory: string,
): Promise<ProjectRules> {
  const names = await store.listDirectory(commit, subdirectory);
  const read = async (name: string): Promise<string | null> => {
    const file = names.includes(name) ? await store.readFile(commit, posix.join(subdirectory, name)) : null;
    return file && decodeUserFile(file.content);
  };
  for (const name of RULES_FILES) {
    const text = await read(name);
    if (text !== null) return { source: 'FILE', config: parseProjectConfig(text), text };
  }
  const contents = new Map<string, string>();
  for (const name of DETECTION_FILES) {
    const text = await read(name);
    if (text !== null) contents.set(name, text);
  }
  return { source: 'DETECTED', config: detectProjectConfig({ names, contents }), text: null };
}

/** Every folder that has a rules file at a commit. */
export async function foldersWithRules(store: Store, commit: string): Promise<Set<string>> {
  const files = (await store.listFiles(commit)).map(({ path }) => posix.parse(path));
  return new Set(files.filter(({ base }) => RULES_FILES.includes(base)).map(({ dir }) => dir));
}
