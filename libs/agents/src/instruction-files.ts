import { posix } from 'node:path';
import { decodeUserFile, type InstructionFile, instructionFilesFor } from '@countersign/core';
import type { Store } from '@countersign/workspace';

const MOST_READ = 40;
const LINK = '120000';
/** A line of its own that takes in another file, as Claude and Gemini CLI write it. */
const IMPORT = /^@(\S+\.md)[ \t]*$/gm;

/** A project's AGENTS.md, CLAUDE.md and GEMINI.md in a commit. Links and imports lead only to other files of it. */
export async function readInstructionFiles(
  store: Store,
  commit: string,
  folder: string,
): Promise<InstructionFile[]> {
  const modes = new Map((await store.listFiles(commit)).map(({ path, mode }) => [path, mode]));
  const read = async (path: string): Promise<string> => {
    const file = await store.readFile(commit, path);
    return file ? decodeUserFile(file.content) : '';
  };
  const queue = instructionFilesFor(folder, [...modes.keys()]);
  const files: InstructionFile[] = [];
  for (const file of queue) {
    const text = files.length < MOST_READ ? await read(file.path) : null;
    const isLink = modes.get(file.path) === LINK;
    const named = isLink ? [text ?? ''] : [...(text ?? '').matchAll(IMPORT)].map(([, name = '']) => name);
    const paths = named.map((name) => posix.join(posix.dirname(file.path), name));
    const fresh = paths.filter((path) => modes.has(path) && !queue.some((one) => one.path === path));
    queue.splice(files.length + 1, 0, ...fresh.map((path) => ({ path, folder: file.folder })));
    const isOnlyPointer = text !== null && (isLink || text.replace(IMPORT, '').trim() === '');
    files.push({ ...file, text: isOnlyPointer ? '' : text });
  }
  return files;
}
