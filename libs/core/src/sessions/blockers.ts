import { whoMustApprove } from '../people';
import { listOf } from '../text';
import type { CheckEvidence, Evidence } from './evidence';
import { isUnderWay } from './statuses';

export type GateStageName = 'CHECKS' | 'REVIEW' | 'APPROVAL' | 'TARGET';

export const BLOCKER_KINDS = {
  NO_CHANGES: { stage: 'REVIEW', waivable: false },
  INVALID_RULES: { stage: 'CHECKS', waivable: false },
  NO_CHECKS: { stage: 'CHECKS', waivable: true },
  CHECKS_PENDING: { stage: 'CHECKS', waivable: false },
  CHECK_FAILED: { stage: 'CHECKS', waivable: false },
  CHECK_FAILS_ON_BASE: { stage: 'CHECKS', waivable: true },
  NOT_PROVED: { stage: 'CHECKS', waivable: true },
  HOOK_FAILED: { stage: 'CHECKS', waivable: false },
  FILE_TOO_LARGE: { stage: 'REVIEW', waivable: false },
  SECRET: { stage: 'REVIEW', waivable: true },
  FLAGGED: { stage: 'REVIEW', waivable: true },
  CHANGES_REQUESTED: { stage: 'REVIEW', waivable: false },
  NOT_APPROVED: { stage: 'APPROVAL', waivable: false },
  CONFLICT: { stage: 'TARGET', waivable: false },
  TARGET_BUSY: { stage: 'TARGET', waivable: false },
  COMMIT_FAILED: { stage: 'TARGET', waivable: false },
} as const satisfies Record<string, { stage: GateStageName; waivable: boolean }>;

export type BlockerCode = keyof typeof BLOCKER_KINDS;

export interface Blocker {
  code: BlockerCode;
  /** Tells blockers of one code apart, such as by check or file. */
  subject: string;
  message: string;
  nextAction: string;
  waivable: boolean;
}

export const WAIVABLE_CODES: readonly string[] = Object.entries(BLOCKER_KINDS)
  .filter(([, kind]) => kind.waivable)
  .map(([code]) => code);

/** Every blocker that the evidence raises, before waivers. */
export function findBlockers(evidence: Evidence): Blocker[] {
  if (evidence.changedFileCount === 0 && evidence.conflicts.length === 0) {
    const nextAction = `Edit files in the workspace, for example with \`countersign exec --session ${evidence.shortId} -- COMMAND\`.`;
    return [blocker('NO_CHANGES', 'The session has no changes to land.', nextAction), ...oversized(evidence)];
  }
  return [
    ...conflicts(evidence),
    ...checks(evidence),
    ...proof(evidence),
    ...oversized(evidence),
    ...findings(evidence),
    ...approval(evidence),
    ...(evidence.obstacle ? [{ ...evidence.obstacle, subject: '', waivable: false }] : []),
  ];
}

function blocker(code: BlockerCode, message: string, nextAction: string, subject = ''): Blocker {
  return { code, subject, message, nextAction, waivable: BLOCKER_KINDS[code].waivable };
}

function waiveCommand({ shortId }: Evidence, code: BlockerCode): string {
  return `\`countersign land ${shortId} --waive ${code} --reason "WHY"\``;
}

function conflicts({ conflicts: paths, targetBranch, shortId }: Evidence): Blocker[] {
  if (paths.length === 0) return [];
  return [
    blocker(
      'CONFLICT',
      `The change conflicts with ${targetBranch} in ${listOf(paths)}.`,
      `Resolve the conflict in the workspace, then run \`countersign session validate ${shortId}\`. To keep a file that has no conflict markers as it is, run \`countersign session merge ${shortId} --accept\`.`,
    ),
  ];
}

function checks(evidence: Evidence): Blocker[] {
  const { rulesFault } = evidence;
  if (rulesFault) return [blocker('INVALID_RULES', rulesFault.message, rulesFault.nextAction)];
  const noChecks = blocker(
    'NO_CHECKS',
    'The project has no checks, so nothing shows that this change works.',
    `Run \`countersign init\` and commit the file, or accept the change with ${waiveCommand(evidence, 'NO_CHECKS')}.`,
  );
  return [
    ...(evidence.projectHasChecks ? [] : [noChecks]),
    ...pendingChecks(evidence),
    ...evidence.checks
      .filter((check) => !isPending(check) && check.status !== 'PASSED')
      .map((check) => failedCheck(check, evidence)),
  ];
}

function isPending({ status }: CheckEvidence): boolean {
  return status === null || status === 'CANCELLED' || isUnderWay(status);
}

function pendingChecks({ checks: all, shortId }: Evidence): Blocker[] {
  const pending = all.filter(isPending);
  if (pending.length === 0) return [];
  const names = listOf(pending.map((check) => check.name));
  return [
    pending.every((check) => isUnderWay(check.status))
      ? blocker('CHECKS_PENDING', `Still running: ${names}.`, 'Wait for the checks to finish.')
      : blocker(
          'CHECKS_PENDING',
          `No result for the present changes yet: ${names}.`,
          `Run the checks with \`countersign session validate ${shortId}\`.`,
        ),
  ];
}

function failedCheck(check: CheckEvidence, evidence: Evidence): Blocker {
  const validate = `\`countersign session validate ${evidence.shortId}\``;
  const detail = check.error === null ? '' : ` ${check.error}`;
  if (check.kind === 'HOOKS') {
    const nextAction = `Read their output, correct the change or the commit message, then run ${validate}.`;
    return blocker('HOOK_FAILED', `The repository's commit hooks did not pass.${detail}`, nextAction);
  }
  if (check.status === 'FAILED' && check.statusOnBase === 'FAILED') {
    return blocker(
      'CHECK_FAILS_ON_BASE',
      `The check ${check.name} failed, and it also fails on ${evidence.targetBranch} without this change.`,
      `Make it pass, or accept the failure with ${waiveCommand(evidence, 'CHECK_FAILS_ON_BASE')}.`,
      check.name,
    );
  }
  const remedy =
    check.status === 'STALE'
      ? 'Take its changes as a checkpoint, or make the same changes in the workspace'
      : 'Read its output and correct the change in the workspace';
  const message = `The check ${check.name} did not pass.${detail}`;
  return blocker('CHECK_FAILED', message, `${remedy}, then run ${validate}.`, check.name);
}

function proof(evidence: Evidence): Blocker[] {
  if (!evidence.unproved) return [];
  return [
    blocker(
      'NOT_PROVED',
      `A profile requires a test that fails without this change. ${evidence.unproved}`,
      `Add a test whose assertion fails on ${evidence.targetBranch}, or accept the change with ${waiveCommand(evidence, 'NOT_PROVED')}.`,
    ),
  ];
}

function oversized(evidence: Evidence): Blocker[] {
  return evidence.oversized.map(({ path, bytes }) =>
    blocker(
      'FILE_TOO_LARGE',
      `${path} is ${(bytes / 2 ** 20).toFixed(1)} MB, which is too large for a checkpoint, so it was not stored.`,
      'Delete it, add it to .gitignore, or raise limits.newFileBytes in config.yml.',
      path,
    ),
  );
}

function findings(evidence: Evidence): Blocker[] {
  const secrets = evidence.secrets.map(({ path, line, kind }) =>
    blocker(
      'SECRET',
      `Line ${line} of ${path} looks like a secret (${kind}).`,
      `Remove it, or if it is no real secret, accept it with ${waiveCommand(evidence, 'SECRET')}.`,
      `${path}: ${kind}`,
    ),
  );
  const flags = evidence.flags.map((flag) =>
    blocker(
      'FLAGGED',
      flag.message,
      `Look at it, then undo it or accept it with ${waiveCommand(evidence, 'FLAGGED')}.`,
      `${flag.path ?? ''}: ${flag.code}`,
    ),
  );
  return [...secrets, ...flags];
}

function approval({ review, requesters, shortId }: Evidence): Blocker[] {
  if (review?.decision === 'APPROVED') return [];
  if (review?.decision === 'CHANGES_REQUESTED') {
    const message = `Changes were requested${review.reason === null ? '.' : `: ${review.reason}`}`;
    return [
      blocker('CHANGES_REQUESTED', message, 'Make the changes in the workspace, or approve after all.'),
    ];
  }
  if (requesters) {
    const ask = `Such a person reviews and approves it, in the Action Center or with \`countersign land ${shortId}\`.`;
    return [blocker('NOT_APPROVED', whoMustApprove(requesters), ask)];
  }
  const nextAction = `Review them and approve, in the Action Center or with \`countersign land ${shortId}\`.`;
  return [blocker('NOT_APPROVED', 'No one has approved the present changes.', nextAction)];
}
