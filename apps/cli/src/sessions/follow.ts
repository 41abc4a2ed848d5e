import { plural } from '@countersign/core';
import { type Client, type Line, type Output, paint, watchUntil, withSpinner } from '../kit';
import { cancelledJobTeller } from '../questions/cancelled-jobs';
import { findProgress, found } from './find';
import { type SessionProgressFragment, SessionSetupDocument } from './sessions.generated';
import { OutputReader, quoted } from './validation-output';
import { isUnderWay, nameOf, type Validation, validationLine } from './validations';

const FAILURE_TAIL_LINES = 40;

type Progress = SessionProgressFragment;

export function isSettled(progress: Progress): boolean {
  return restsWithForge(progress) || (progress.status !== 'LANDING' && progress.gate?.nextStep !== 'WAIT');
}

/** That may take days, so a command does not wait for it unasked. */
export function restsWithForge({ status, blockers, pullRequest }: Progress): boolean {
  const has = (code: string): boolean => blockers.some((blocker) => blocker.code === code);
  return (
    status === 'LANDING' &&
    (has('FORGE_UNAVAILABLE') || (Boolean(pullRequest?.waitsFor) && !has('CHECKS_PENDING')))
  );
}

/** Reports each validation that had not finished in `before` as it finishes, with the output of a failure. */
export function followSession(
  client: Client,
  output: Output,
  before: Pick<Progress, 'id' | 'shortId' | 'validations'>,
  until: (progress: Progress) => boolean = isSettled,
): Promise<Progress> {
  const reported = new Set(before.validations.filter((each) => !isUnderWay(each)).map(({ id }) => id));
  const tellOfCancelledJobs = cancelledJobTeller(client, output, before.id);
  return withSpinner(output, 'Waiting for the checks', (setLabel) =>
    watchUntil(client, {
      watches: [{ kind: 'session', id: before.id }],
      resumeWith: `countersign session show ${before.shortId}`,
      until,
      async read() {
        const progress = await findProgress(client, before.id);
        for (const validation of progress.validations) {
          if (isUnderWay(validation) || reported.has(validation.id)) continue;
          // A check ahead of its turn may be of a tree that never comes about.
          if (progress.status === 'LANDING' && validation.tree !== progress.tree) continue;
          reported.add(validation.id);
          output.tell(validationLine(validation), ...(await explain(client, validation)));
        }
        if (!until(progress)) await tellOfCancelledJobs();
        setLabel(activityOf(progress));
        return progress;
      },
    }),
  );
}

/** Shows the output of the workspace's setup until it ends. */
export async function followSetup(
  client: Client,
  output: Output,
  { id, shortId }: Pick<Progress, 'id' | 'shortId'>,
): Promise<void> {
  const { setup } = found(id, await client.request(SessionSetupDocument, { id }));
  if (!setup || setup.status === 'PASSED') return;

  output.tell(paint('dim', `Setting up the workspace: ${setup.command}`));
  const reader = new OutputReader(client, setup.id);
  const finished = await withSpinner(output, 'Setting up', () =>
    watchUntil(client, {
      watches: [
        { kind: 'session', id },
        { kind: 'validation', id: setup.id },
      ],
      resumeWith: `countersign session show ${shortId}`,
      until: (validation: Validation) => !isUnderWay(validation),
      async read() {
        const { validation, lines } = await reader.next();
        for (const line of lines) output.tell(quoted(line));
        return validation;
      },
    }),
  );
  output.tell(validationLine(finished));
  if (finished.status !== 'PASSED') {
    output.warn(finished.error ?? 'Setup did not pass, so the workspace may lack its dependencies.');
  }
}

async function explain(client: Client, validation: Validation): Promise<Line[]> {
  if (validation.status === 'PASSED' && validation.kind !== 'COMMAND') return [];
  const { lines } = await new OutputReader(client, validation.id).next();
  const omitted = lines.length - FAILURE_TAIL_LINES;
  return [
    ...(omitted > 0 ? [paint('dim', `  │ … ${plural(omitted, 'earlier line')} on the session's page`)] : []),
    ...lines.slice(-FAILURE_TAIL_LINES).map(quoted),
    ...(validation.error ? [`  ${validation.error}`] : []),
  ];
}

function activityOf({ status, queuePlace, validations, pullRequest }: Progress): string {
  if (queuePlace && queuePlace > 1) return `Number ${queuePlace} in the landing queue`;
  const running = validations.filter((validation) => validation.status === 'RUNNING').map(nameOf);
  if (running.length > 0) return `Running ${running.join(', ')}`;
  return status === 'LANDING' ? (pullRequest?.waitsFor ?? 'Landing') : 'Waiting for the checks';
}
