import type { SessionEntity } from '../../base/sessions/session.entity';

/** How it ended, and where: none of that is content. */
type Kept =
  | 'id'
  | 'position'
  | 'createdAt'
  | 'endedAt'
  | 'updatedAt'
  | 'projectId'
  | 'workPackageId'
  | 'targetBranch'
  | 'rulesBranch'
  | 'status'
  | 'startedBy'
  | 'checkpointId'
  | 'baseCommit'
  | 'baseTree'
  | 'landedCommit';

/** What a deleted session's row says. The compiler asks for each new column to be listed here or above. */
export function tombstoneOf({ baseCommit, baseTree, mergeHead }: SessionEntity): Omit<SessionEntity, Kept> {
  return {
    deletedAt: new Date(),
    prompt: 'Deleted session',
    commitMessage: '',
    commit: baseCommit,
    tree: baseTree,
    // That it has one tells a package's final review from a chunk.
    mergeHead: mergeHead && baseCommit,
    description: null,
    changeType: null,
    metadata: null,
    driver: null,
    packageHold: null,
    forgeWait: null,
    extraChecks: null,
    conflicts: [],
    oversized: [],
    leftOut: [],
    copiedPaths: [],
    obstacle: null,
    sandboxNotice: null,
    branch: null,
    branchCommit: null,
    summary: null,
  };
}
