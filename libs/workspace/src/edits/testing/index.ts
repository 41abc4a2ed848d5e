import type { FileChange } from '@countersign/core';
import type { TestSession } from '../../workspaces/testing';
import { applyChanges } from '../apply-changes';

/** Applies a batch as the server does: open, apply, record, settle. */
export async function apply(session: TestSession, changes: FileChange[]): ReturnType<typeof applyChanges> {
  const workspace = await session.open();
  const result = await applyChanges(workspace, {
    parent: session.checkpoint,
    message: 'Change',
    changes,
    capture: (paths) => session.snapshot(paths),
  });
  session.checkpoint = { commit: result.commit, tree: result.tree };
  await workspace.settle();
  return result;
}
