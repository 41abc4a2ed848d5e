import type { BaselineVariant, ValidationKind, ValidationStatus } from '@countersign/api';
import { formatBytes, formatDuration } from '../../ui/format';
import type { ListedValidationFragment as Validation, ValidationListQuery } from './validations.generated';

type Session = NonNullable<ValidationListQuery['session']>;

/** What running it means: a check by name, an ad hoc command, or setup. */
export type RunTarget = { check: string } | { command: string } | 'setup';

export interface ValidationView {
  key: string;
  /** Null, like the status, for a required check that has not run. */
  id: string | null;
  status: ValidationStatus | null;
  title: string;
  command: string;
  facts: string[];
  explanation: string | null;
  error: string | null;
  createdAt: string | null;
  outdated: boolean;
  isProof: boolean;
  active: boolean;
  startsOpen: boolean;
  canTakeChanges: boolean;
  run: RunTarget | null;
}

export interface ValidationGroups {
  present: ValidationView[];
  supporting: ValidationView[];
  earlier: ValidationView[];
}

const TITLES: Record<ValidationKind, (check: string) => string> = {
  CHECK: (check) => check,
  HOOKS: () => 'Commit hooks',
  COMMAND: () => 'Command',
  BASELINE: (check) => `${check}, without this change`,
  PROOF: (check) => `${check}, with only this change's tests`,
  SETUP: () => 'Setup',
};

const VARIANTS: Record<BaselineVariant, { title: string; explanation: string }> = {
  OLD_TESTS: {
    title: "with the base's tests",
    explanation:
      'The tests as they were before this change, on the new code. Each one that fails is flagged.',
  },
  CONTROL: {
    title: 'as a control',
    explanation:
      'The tests were made to expect wrong values, so they should fail. One that still passes is flagged.',
  },
  BASE_CONTROL: {
    title: 'as a control on the base',
    explanation: 'The same control without this change, to tell which tests could fail before it.',
  },
};

/** Sorts a session's validations by what they say about the work as it is now. */
export function groupValidations(session: Session): ValidationGroups {
  const editable = session.status === 'OPEN';
  const required = session.gate?.checks ?? [];
  const newestFirst = session.validations.toReversed();
  const subjects = new Set(required.map(({ name }) => `CHECK ${name}`));
  const latest = newestFirst.filter((validation) => {
    if (validation.kind === 'PROOF') return false;
    const subject = `${validation.variant ?? validation.kind} ${validation.check ?? validation.command}`;
    const counts = validation.kind === 'BASELINE' || (validation.kind !== 'SETUP' && !validation.outdated);
    if (!counts || subjects.has(subject)) return false;
    subjects.add(subject);
    return true;
  });

  const present = [
    ...required.map((check) =>
      check.validation ? current(check.validation, editable) : notRun(check, editable),
    ),
    ...latest.filter(({ kind }) => kind !== 'BASELINE').map((validation) => current(validation, editable)),
  ];
  const supporting = [
    ...newestFirst.filter(({ id }) => id === session.proof?.validation?.id).map(toView),
    ...(session.setup ? [current(session.setup, editable)] : []),
    ...latest.filter(({ kind }) => kind === 'BASELINE').map(toView),
  ];
  const shown = new Set([...present, ...supporting].map(({ id }) => id));
  return { present, supporting, earlier: newestFirst.filter(({ id }) => !shown.has(id)).map(toView) };
}

function current(validation: Validation, editable: boolean): ValidationView {
  const view = toView(validation);
  return {
    ...view,
    startsOpen: ['RUNNING', 'FAILED', 'TIMED_OUT', 'STALE', 'ERROR'].includes(validation.status),
    canTakeChanges: editable && validation.canTakeChanges,
    run: editable && !view.active ? runTarget(validation) : null,
  };
}

function toView(validation: Validation): ValidationView {
  const { id, kind, variant, status, command, files, error, createdAt } = validation;
  return {
    key: id,
    id,
    status,
    title: variant
      ? `${validation.check ?? 'Check'}, ${VARIANTS[variant].title}`
      : TITLES[kind](validation.check ?? 'Check'),
    command: files ? command.replaceAll('{files}', () => files.join(' ')) : command,
    facts: factsOf(validation),
    explanation: explain(validation),
    error,
    createdAt,
    // Setup and baselines never run on the present tree, so the word would say nothing about them.
    outdated: validation.outdated && kind !== 'SETUP' && kind !== 'BASELINE',
    isProof: kind === 'PROOF' || variant === 'CONTROL' || variant === 'BASE_CONTROL',
    active: status === 'QUEUED' || status === 'RUNNING',
    startsOpen: false,
    canTakeChanges: false,
    run: null,
  };
}

function notRun({ name, command }: { name: string; command: string }, editable: boolean): ValidationView {
  return {
    key: name,
    id: null,
    status: null,
    title: name,
    command,
    facts: ['Required'],
    explanation: null,
    error: null,
    createdAt: null,
    outdated: false,
    isProof: false,
    active: false,
    startsOpen: false,
    canTakeChanges: false,
    run: editable ? { check: name } : null,
  };
}

function runTarget({ kind, check, command }: Validation): RunTarget | null {
  if (kind === 'SETUP') return 'setup';
  if (kind === 'COMMAND') return { command };
  return kind === 'CHECK' && check !== null ? { check } : null;
}

function factsOf({ reused, exitCode, durationMs, droppedBytes }: Validation): string[] {
  return [
    reused && 'Reused an earlier pass',
    exitCode !== null && `Exit code ${exitCode}`,
    durationMs !== null && formatDuration(durationMs),
    droppedBytes > 0 && `${formatBytes(droppedBytes)} of output dropped`,
  ].filter((fact) => fact !== false);
}

function explain({ kind, variant, status }: Validation): string | null {
  if (variant) return VARIANTS[variant].explanation;
  if (status === 'STALE') return 'This command changed files, so its result does not count for this tree.';
  if (kind === 'SETUP') return 'Setup prepares a checkout, for example by installing dependencies.';
  if (kind === 'PROOF')
    return "The change's tests on the base's source. A failure is what they should show here.";
  if (kind !== 'BASELINE') return null;
  if (status === 'PASSED') return 'The check passes on the base, so any failure comes from this change.';
  if (status === 'FAILED')
    return 'The check fails on the base too: the target was failing before this change.';
  return 'A check runs on the base too, to tell what this change is the cause of.';
}
