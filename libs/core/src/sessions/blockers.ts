import { whoMustApprove } from '../people';
import { listOf } from '../text';
import { BLOCKER_KINDS, type BlockerCode, type BlockerKind } from './blocker-kinds';
import type { CheckEvidence, Evidence } from './evidence';
import { describeLeftOut } from './left-out';
import { isUnderWay } from './statuses';

export interface Blocker extends BlockerKind {
  code: BlockerCode;
  /** Tells blockers of one code apart, such as by check or file. */
  subject: string;
  message: string;
  nextAction: string;
}

const RULES = [
  conflicts,
  checks,
  proof,
  unnoticed,
  oversized,
  notRecorded,
  findings,
  approval,
  packageHold,
  forgeWait,
  unrelatedTarget,
  obstacle,
];

/** Every blocker that the evidence raises, before waivers. */
export function findBlockers(evidence: Evidence): Blocker[] {
  if (evidence.isDamaged) {
    const message = 'Some of its files can no longer be read from the store.';
    return [blocker('DAMAGED', message, `Run \`countersign session repair ${evidence.shortId}\`.`)];
  }
  if (evidence.changedFileCount === 0 && evidence.conflicts.length === 0 && !evidence.mergesUpstream) {
    const nextAction = `Edit files in the workspace, for example with \`countersign exec --session ${evidence.shortId} -- COMMAND\`.`;
    const unstored = notRecorded(evidence);
    if (unstored.length > 0) return [...unstored, ...oversized(evidence)];
    return [blocker('NO_CHANGES', 'The session has no changes to land.', nextAction), ...oversized(evidence)];
  }
  return RULES.flatMap((rule) => rule(evidence));
}

function blocker(code: BlockerCode, message: string, nextAction: string, subject = ''): Blocker {
  return { ...BLOCKER_KINDS[code], code, subject, message, nextAction };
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
  const noChecks = (folder: string): Blocker =>
    blocker(
      'NO_CHECKS',
      `${folder ? `The folder ${folder}` : 'The project'} has no checks, so nothing shows that this change works.`,
      `Run \`countersign init\` and commit the file, or accept the change with ${waiveCommand(evidence, 'NO_CHECKS')}.`,
      folder,
    );
  return [
    ...evidence.foldersWithoutChecks.map(noChecks),
    ...pendingChecks(evidence),
    ...machineFaults(evidence),
    ...evidence.checks
      .filter((check) => !isPending(check) && check.status !== 'PASSED' && !check.machineFault)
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
  const changed = [...new Set(pending.flatMap((check) => check.outdatedBy ?? []))];
  const why = changed.length > 0 ? ` Changed since the last run: ${listOf(changed)}.` : '';
  return [
    pending.every((check) => isUnderWay(check.status))
      ? {
          ...blocker('CHECKS_PENDING', `Still running: ${names}.`, 'Wait for the checks to finish.'),
          advice: 'The results appear here.',
        }
      : blocker(
          'CHECKS_PENDING',
          `No result for the present changes yet: ${names}.${why}`,
          `Run the checks with \`countersign session validate ${shortId}\`.`,
        ),
  ];
}

/** One for each cause, however many checks it has stopped. */
function machineFaults({ checks: all, shortId }: Evidence): Blocker[] {
  const byCause = Map.groupBy(
    all.filter((check) => check.machineFault),
    ({ error }) => error ?? '',
  );
  return [...byCause].map(([cause, stopped]) => {
    const names = listOf(stopped.map(({ name }) => name));
    const nextAction = `The change is not to blame. Provide what is missing, then run \`countersign session validate ${shortId}\`.`;
    return blocker('MACHINE_FAULT', `This machine could not run ${names}. ${cause}`, nextAction, names);
  });
}

function failedCheck(check: CheckEvidence, evidence: Evidence): Blocker {
  const validate = `\`countersign session validate ${evidence.shortId}\``;
  const cause = check.worseThanBase ?? check.error;
  const detail = cause === null ? '' : ` ${cause}`;
  if (check.kind === 'HOOKS') {
    const nextAction = `Read their output, correct the change or the commit message, then run ${validate}.`;
    return blocker('HOOK_FAILED', `The repository's commit hooks did not pass.${detail}`, nextAction);
  }
  if (check.status === 'FAILED' && check.statusOnBase === 'FAILED' && !check.worseThanBase) {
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
  return evidence.unproved.map(({ folder, why }) =>
    blocker(
      'NOT_PROVED',
      `A profile${folder && ` in ${folder}`} requires a test that fails without this change. ${why}`,
      `Add a test whose assertion fails on ${evidence.targetBranch}, or accept the change with ${waiveCommand(evidence, 'NOT_PROVED')}.`,
      folder,
    ),
  );
}

function unnoticed(evidence: Evidence): Blocker[] {
  if (evidence.unnoticed.length === 0) return [];
  return [
    blocker(
      'LINES_UNNOTICED',
      `A profile requires that tests notice each changed line. None was seen to notice ${listOf(evidence.unnoticed, 20)}.`,
      `Add tests that fail without those lines, or accept the change with ${waiveCommand(evidence, 'LINES_UNNOTICED')}.`,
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

function notRecorded({ leftOut }: Evidence): Blocker[] {
  return describeLeftOut(leftOut, 'BLOCKS').map(({ path, message, nextAction }) =>
    blocker('NOT_RECORDED', message, nextAction, path),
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
  const flags = evidence.flags
    .filter(({ blocks }) => blocks !== false)
    .map((flag) =>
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

function packageHold({ packageHold: why }: Evidence): Blocker[] {
  return why === null
    ? []
    : [blocker('HELD_BY_PACKAGE', why, 'See what comes next with `countersign next`.')];
}

function forgeWait({ forgeWait: what, shortId }: Evidence): Blocker[] {
  const nextAction = `It is merged once nothing is missing. To take it back: \`countersign land ${shortId} --cancel\`.`;
  return what === null ? [] : [blocker('WAITS_FOR_FORGE', what, nextAction)];
}

function unrelatedTarget({ target, targetBranch, shortId }: Evidence): Blocker[] {
  if (target !== 'UNRELATED') return [];
  return [
    blocker(
      'UNRELATED_TARGET',
      `${targetBranch} shares no history with this session, so another repository seems to stand in the project's place.`,
      `Put the original back, or take the work away as a patch with \`countersign session diff ${shortId}\`.`,
    ),
  ];
}

function obstacle({ obstacle: met }: Evidence): Blocker[] {
  return met ? [blocker(met.code, met.message, met.nextAction)] : [];
}
