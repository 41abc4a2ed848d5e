import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { readIfPresent } from '../files/if-present';
import { replaceFile } from '../host/files';
import type { Store } from '../git';
import type { Snapshot } from './types';
import type { Workspace } from './workspace';

const FILE = 'checkpoint';

/** The checkpoint that a workspace's files were last known to build on. Null for a new workspace. */
export async function followedCheckpoint(stateDirectory: string): Promise<Snapshot | null> {
  const [commit, tree] = (await readIfPresent(path.join(stateDirectory, FILE)))?.toString().split(' ') ?? [];
  return commit && tree ? { commit, tree } : null;
}

export async function followCheckpoint(stateDirectory: string, { commit, tree }: Snapshot): Promise<void> {
  await mkdir(stateDirectory, { recursive: true });
  await replaceFile(path.join(stateDirectory, FILE), `${commit} ${tree}`);
}

interface CatchUp {
  store: Store;
  /** What the workspace was opened at. */
  from: Snapshot;
  to: Snapshot;
  baseCommit: string;
  /** Whether edits that no checkpoint holds should stay, where they merge. */
  keepsEdits: boolean;
  /** Must record the edits that do not stay. Only then are they removed. */
  setAside: (edits: Snapshot) => Promise<void>;
}

/** Brings a workspace to a checkpoint that was made on another machine. It can be repeated after a crash. */
export async function catchUp(workspace: Workspace, request: CatchUp): Promise<void> {
  const { store, from, to, baseCommit, keepsEdits, setAside } = request;
  const { commit, tree } = await workspace.snapshot({ parent: from, message: 'Edits on another machine' });
  const onDisk = { commit, tree };
  let target = to;
  if (tree !== from.tree && tree !== to.tree) {
    const merged = await store.merge({
      base: from.commit,
      ours: commit,
      theirs: to.commit,
      trusted: baseCommit,
    });
    const isClean = merged.conflicts.length === 0;
    if (isClean && keepsEdits) target = { commit: to.commit, tree: merged.tree };
    else if (!isClean || merged.tree !== to.tree) await setAside(onDisk);
  }
  await workspace.moveTo({ from: onDisk, to: target, baseCommit });
  await workspace.settle();
}
