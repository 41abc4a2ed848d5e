import { realpath } from 'node:fs/promises';
import { CountersignError, type FileChange, fileChangeSchema } from '@countersign/core';
import type { FileWrite, Snapshot, Workspace } from '../workspaces';
import { type AppliedChange, Batch } from './batch';
import { type Capture, History } from './history';
import { MODES, Overlay } from './overlay';

interface ChangeRequest {
  readonly parent: Snapshot;
  readonly message: string;
  readonly changes: readonly FileChange[];
  /** Called first for work that the batch would replace and that `parent` may not hold. */
  readonly capture: Capture;
}

/**
 * Applies a batch all-or-nothing: every change is planned in memory before any file is written.
 * The result is provisional, as that of `commitFiles` is: record it, then call `settle`.
 */
export async function applyChanges(
  workspace: Workspace,
  { parent, message, changes, capture }: ChangeRequest,
): Promise<Snapshot & { files: AppliedChange[] }> {
  if (changes.length === 0) throw new CountersignError('BAD_INPUT', 'The batch is empty. Add a change.');
  const overlay = new Overlay(await realpath(workspace.projectDirectory));
  const history = new History(workspace, parent, capture);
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

  await history.secureFiles(overlay);
  const writes = [...overlay.writes].map(([file, state]): FileWrite => {
    const path = history.pathFromRoot(file);
    return state ? { path, content: state.content, mode: MODES[state.kind] } : { path, content: null };
  });
  return {
    ...(await workspace.commitFiles({ parent: history.parent, message, writes })),
    files: applied.flat(),
  };
}

function validated(change: FileChange): FileChange {
  const { data, error } = fileChangeSchema.safeParse(change);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].map(String).join(': '));
  throw new CountersignError('BAD_INPUT', faults.join(' '));
}
