import type { Git } from '../git';
import { rawFields, rawInput, type RawPath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';

export async function listIndex(git: Git): Promise<Map<RawPath, TreeEntry>> {
  const entries = new Map<RawPath, TreeEntry>();
  for (const record of rawFields(await git.bytes(['ls-files', '-z', '--stage']))) {
    const tab = record.indexOf('\t');
    entries.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(7, tab - 2) });
  }
  return entries;
}

/** Git then knows no time for these files, and so reads them again. */
export async function setEntries(
  git: Git,
  entries: readonly (readonly [RawPath, TreeEntry])[],
): Promise<void> {
  if (entries.length === 0) return;
  const input = rawInput(entries.map(([file, { mode, id }]) => `${mode} ${id}\t${file}`));
  await git.bytes(['update-index', '-z', '--index-info'], { input });
}

export async function removeEntries(git: Git, files: readonly RawPath[]): Promise<void> {
  if (files.length === 0) return;
  await git.bytes(['update-index', '--force-remove', '-z', '--stdin'], { input: rawInput(files) });
}
