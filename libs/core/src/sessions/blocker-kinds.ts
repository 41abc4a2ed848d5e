export type GateStageName = 'CHECKS' | 'REVIEW' | 'APPROVAL' | 'TARGET';

/**
 * ROUTINE: every session passes through it. FAULT: something is wrong with the work or its rules. RISK: it may be
 * fine, and a person must look. OBSTACLE: the last landing met it, and the next may not.
 */
export type BlockerNature = 'ROUTINE' | 'FAULT' | 'RISK' | 'OBSTACLE';

/** Where a person deals with a blocker. */
export type Remedy = 'VALIDATIONS' | 'DIFF' | 'CHECKPOINT' | 'CONFLICTS' | 'APPROVAL' | 'LANDING';

export interface BlockerKind {
  label: string;
  stage: GateStageName;
  nature: BlockerNature;
  waivable: boolean;
  agentCanFix: boolean;
  /** It also keeps the work from resting on a branch as COMPLETED, which takes no approval. */
  blocksCompletion: boolean;
  remedy: Remedy | null;
  /** The next action for someone who has buttons. Null where it depends on the cause. */
  advice: string | null;
}

const ROUTINE = { nature: 'ROUTINE', waivable: false, agentCanFix: false, blocksCompletion: false } as const;
const FAULT = { nature: 'FAULT', waivable: false, agentCanFix: true, blocksCompletion: true } as const;
const RISK = { nature: 'RISK', waivable: true, agentCanFix: false, blocksCompletion: false } as const;
const OBSTACLE = {
  ...ROUTINE,
  nature: 'OBSTACLE',
  stage: 'TARGET',
  remedy: 'LANDING',
  advice: null,
} as const;

const OR_WAIVE = 'or waive this when you approve.';

/** What each blocker means. The rules that raise them are in blockers.ts. */
export const BLOCKER_KINDS = {
  NO_CHANGES: {
    ...ROUTINE,
    label: 'No changes yet',
    stage: 'REVIEW',
    remedy: null,
    advice: 'Edit files in its workspace and take a checkpoint, or give an agent the work on the Agent tab.',
  },
  DAMAGED: {
    ...FAULT,
    label: 'Damaged',
    stage: 'REVIEW',
    agentCanFix: false,
    remedy: null,
    advice: 'Repair it, with the button above.',
  },
  INVALID_RULES: {
    ...FAULT,
    label: 'Rules cannot be read',
    stage: 'CHECKS',
    agentCanFix: false,
    remedy: null,
    advice: null,
  },
  NO_CHECKS: {
    ...RISK,
    label: 'No checks set up',
    stage: 'CHECKS',
    remedy: null,
    advice: `Commit a \`countersign.yml\` that names some, ${OR_WAIVE}`,
  },
  CHECKS_PENDING: {
    ...ROUTINE,
    label: 'Not run yet',
    stage: 'CHECKS',
    blocksCompletion: true,
    remedy: 'VALIDATIONS',
    advice: 'Run the checks.',
  },
  CHECK_FAILED: {
    ...FAULT,
    label: 'A check failed',
    stage: 'CHECKS',
    remedy: 'VALIDATIONS',
    advice: 'Read its output, correct the change and check again.',
  },
  MACHINE_FAULT: {
    ...FAULT,
    label: 'The machine cannot run a check',
    stage: 'CHECKS',
    agentCanFix: false,
    remedy: 'VALIDATIONS',
    advice: 'The change is not to blame. Provide what is missing, and check again.',
  },
  CHECK_FAILS_ON_BASE: {
    ...FAULT,
    label: 'Fails on the target too',
    stage: 'CHECKS',
    waivable: true,
    remedy: 'VALIDATIONS',
    advice: `Make it pass, ${OR_WAIVE}`,
  },
  NOT_PROVED: {
    ...FAULT,
    label: 'No proof',
    stage: 'CHECKS',
    waivable: true,
    remedy: 'VALIDATIONS',
    advice: `Add such a test, ${OR_WAIVE}`,
  },
  LINES_UNNOTICED: {
    ...FAULT,
    label: 'Lines that no test notices',
    stage: 'CHECKS',
    waivable: true,
    remedy: 'DIFF',
    advice: `Add tests for them, ${OR_WAIVE}`,
  },
  HOOK_FAILED: {
    ...FAULT,
    label: 'A hook failed',
    stage: 'CHECKS',
    remedy: 'VALIDATIONS',
    advice: 'Read their output, correct the change or the commit message, and check again.',
  },
  FILE_TOO_LARGE: {
    ...FAULT,
    label: 'A file is too large',
    stage: 'REVIEW',
    remedy: 'CHECKPOINT',
    advice: null,
  },
  NOT_RECORDED: {
    ...FAULT,
    label: 'An edit cannot be stored',
    stage: 'REVIEW',
    remedy: 'CHECKPOINT',
    advice: null,
  },
  SECRET: {
    ...RISK,
    label: 'Possible secret',
    stage: 'REVIEW',
    blocksCompletion: true,
    remedy: 'DIFF',
    advice: 'Remove it. If it is no real secret, waive this when you approve.',
  },
  FLAGGED: {
    ...RISK,
    label: 'Flagged for you',
    stage: 'REVIEW',
    remedy: 'DIFF',
    advice: `Look at it, then undo it ${OR_WAIVE}`,
  },
  CHANGES_REQUESTED: {
    ...FAULT,
    label: 'Changes requested',
    stage: 'REVIEW',
    remedy: 'APPROVAL',
    advice: null,
  },
  NOT_APPROVED: {
    ...ROUTINE,
    label: 'Not approved yet',
    stage: 'APPROVAL',
    remedy: 'DIFF',
    advice: 'Review the diff, then approve or request changes.',
  },
  HELD_BY_PACKAGE: {
    ...ROUTINE,
    label: 'Waits for its package',
    stage: 'TARGET',
    remedy: null,
    advice: 'The page of its work package says what comes next.',
  },
  WAITS_FOR_FORGE: {
    ...ROUTINE,
    label: 'Waits for its pull request',
    stage: 'TARGET',
    remedy: null,
    advice: 'It is merged once nothing is missing.',
  },
  CONFLICT: {
    ...FAULT,
    label: 'Conflict',
    stage: 'TARGET',
    remedy: 'CONFLICTS',
    advice: 'Pick a side or edit the result in the diff, or resolve it in the workspace and check again.',
  },
  UNRELATED_TARGET: {
    ...FAULT,
    label: 'Another repository',
    stage: 'TARGET',
    agentCanFix: false,
    remedy: null,
    advice: null,
  },
  TARGET_BUSY: { ...OBSTACLE, label: 'Target is busy' },
  FORGE_UNAVAILABLE: { ...OBSTACLE, label: 'The forge is out of reach', remedy: null },
  FORGE_FEEDBACK: { ...OBSTACLE, label: 'Sent back by the pull request' },
  FORGE_REFUSED: { ...OBSTACLE, label: 'The forge did not take it' },
  COMMIT_FAILED: { ...OBSTACLE, label: 'Could not commit' },
} as const satisfies Record<string, BlockerKind>;

export type BlockerCode = keyof typeof BLOCKER_KINDS;

export type ObstacleCode = {
  [Code in BlockerCode]: (typeof BLOCKER_KINDS)[Code]['nature'] extends 'OBSTACLE' ? Code : never;
}[BlockerCode];

export function blockerCodes(matches: (kind: BlockerKind) => boolean): BlockerCode[] {
  return (Object.keys(BLOCKER_KINDS) as BlockerCode[]).filter((code) => matches(BLOCKER_KINDS[code]));
}
