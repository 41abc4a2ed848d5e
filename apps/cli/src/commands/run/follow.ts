import { CountersignError } from '@countersign/core';
import {
  type Client,
  EXIT,
  type Line,
  linkTo,
  type Outcome,
  type Output,
  paint,
  watchUntil,
  words,
} from '../../kit';
import { QuestionPrompts } from '../../questions/question-prompts';
import { capturedLines } from '../../sessions/captured';
import { endingLines, headline, stepLine } from './run-lines';
import {
  FollowRunDocument,
  type RunDetailFragment,
  RunDocument,
  type RunProgressFragment,
  type RunSummaryFragment,
} from './run.generated';

const GOOD_ENDINGS = ['COMPLETED', 'PLANNED', 'DRY_RUN', 'REFERRED'];

export async function findRun(client: Client, id: string): Promise<RunDetailFragment> {
  return found(id, await client.request(RunDocument, { id }));
}

/** Tells what happens until the run ends, and puts its questions to the person at the terminal. */
export async function followRun(
  client: Client,
  output: Output,
  started: RunSummaryFragment,
): Promise<Outcome> {
  const { id, shortId } = started;
  output.tell(headline(started), paint('dim', await linkTo(client, output, `/runs/${id}`)));
  const prompts = new QuestionPrompts(client, output);
  const told = new Set<string>();
  const read = async (): Promise<RunProgressFragment> => {
    const progress = found(id, await client.request(FollowRunDocument, { id }));
    // News would garble a prompt, so it waits for the answer.
    if (prompts.isAsking(progress.questions)) return progress;
    for (const [key, line] of newsOf(progress)) {
      if (!told.has(key)) output.tell(line);
      told.add(key);
    }
    prompts.offer(progress.questions);
    if (!prompts.isAsking(progress.questions)) output.progress(`The run is ${words(progress.status)}…`);
    return progress;
  };
  try {
    await watchUntil(client, {
      watches: [{ kind: 'run', id }],
      read,
      until: ({ endedAt }) => endedAt !== null,
      resumeWith: `countersign run show ${shortId} --follow`,
    });
  } finally {
    prompts.close();
  }
  const run = await findRun(client, id);
  return {
    value: run,
    lines: endingLines(run),
    exitCode: GOOD_ENDINGS.includes(run.status) ? EXIT.done : EXIT.failed,
  };
}

/** Each line with a key under which it is told once. */
function* newsOf({ session, plans }: RunProgressFragment): Generator<[string, Line]> {
  yield* capturedLines(session);
  for (const { version, outcome, feedback, steps } of plans) {
    const begun = steps.filter(({ status, startedAt }) => startedAt !== null || status === 'SKIPPED');
    if (begun.length > 0) yield [`${version}`, paint('bold', `Plan ${version}`)];
    for (const step of begun) yield [`${step.id} ${step.status}`, ['  ', stepLine(step)]];
    if (outcome === 'FAILED') yield [`${version} failed`, `  ${feedback?.split('\n')[0] ?? 'It failed.'}`];
  }
}

function found<Found>(id: string, { run }: { run: Found | null }): Found {
  if (run) return run;
  throw new CountersignError('NOT_FOUND', `There is no run ${id}. List them with: countersign run list`);
}
