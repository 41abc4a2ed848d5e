import { realpath } from 'node:fs/promises';
import { CountersignError, type FileChange, fileChangeSchema } from '@countersign/core';
import type { FileWrite, Snapshot, Workspace } from '../workspaces';
import { type AppliedChange, Batch } from './batch';
import { History } from './history';
import { Overlay } from './overlay';

const MODES = { file: '100644', executable: '100755', link: '120000' } as const;

/**
 * Applies a batch all-or-nothing: every change is planned in memory before any file is written.
 * The result is provisional, as that of `commitFiles` is: record it, then call `settle`.
 */
export async function applyChanges(
  workspace: Workspace,
  { parent, message, changes }: { parent: Snapshot; message: string; changes: readonly FileChange[] },
): Promise<Snapshot & { files: AppliedChange[] }> {
  if (changes.length === 0) throw new CountersignError('BAD_INPUT', 'The batch is empty. Add a change.');
  const overlay = new Overlay(await realpath(workspace.projectDirectory));
  const history = new History(workspace, parent);
  const batch = new Batch(overlay, history);

  const applied: AppliedChange[][] = [];
  for (const [index, change] of changes.entries()) {
    try {
      applied.push(await batch.plan(validated(change)));
    } catch (cause) {
      if (!(cause instanceof CountersignError)) throw cause;
      const name = `Change ${index + 1} (${[change.type, change.path].filter(Boolean).join(' ')})`;
      throw new CountersignError(cause.code, `${name}: ${cause.message} Nothing was changed.`, { cause });
    }
  }

  const writes = [...overlay.writes].map(([file, state]): FileWrite => {
    const path = history.pathFromRoot(file);
    return state ? { path, content: state.content, mode: MODES[state.kind] } : { path, content: null };
  });
  return { ...(await workspace.commitFiles({ parent, message, writes })), files: applied.flat() };
}

function validated(change: FileChange): FileChange {
  const { data, error } = fileChangeSchema.safeParse(change);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].map(String).join(': '));
  throw new CountersignError('BAD_INPUT', faults.join(' '));
}
