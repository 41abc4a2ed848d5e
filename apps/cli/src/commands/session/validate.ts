import { CountersignError } from '@countersign/core';
import {
  type Client,
  connect,
  defineCommand,
  durationOption,
  EXIT,
  flag,
  type Output,
  textOption,
} from '../../kit';
import { gateSummary, whatNext } from '../../sessions/evidence';
import { findSession, type Session, sessionArgument } from '../../sessions/find';
import { followSession, isSettled } from '../../sessions/follow';
import { RunValidationDocument } from '../../sessions/sessions.generated';
import { isUnderWay } from '../../sessions/validations';
import { TakeValidationChangesDocument } from './session.generated';

export const validate = defineCommand({
  name: 'validate',
  summary: 'Take a checkpoint, run the checks and wait for them',
  details: 'Exits 1 unless all that ran passed.',
  examples: [
    'session validate 3f2a9c1e',
    'session validate 3f2a9c1e --check test --force',
    'session validate 3f2a9c1e --command "npm run bench" --timeout 10m',
  ],
  parameters: {
    id: sessionArgument,
    check: textOption('--check <name>', 'only this check'),
    command: textOption('--command <command>', 'any command; it is recorded, but opens no gate'),
    timeoutMs: durationOption('--timeout <duration>', 'stop it after this long, such as 10m'),
    force: flag('--force', 'do not reuse an earlier pass'),
    takeChanges: flag('--take-changes', 'first take the edits that a check made, as a checkpoint'),
  },
  async run({ id, takeChanges, ...input }, output) {
    const client = await connect(output);
    const before = await findSession(client, id);
    if (takeChanges) await takeChangesOfCheck(client, output, before);
    const { runValidation } = await client.request(RunValidationDocument, {
      input: { sessionId: before.id, ...input },
    });

    const queued = new Set(runValidation.map((validation) => validation.id));
    const earlier = before.validations.filter((validation) => !queued.has(validation.id));
    await followSession(
      client,
      output,
      { ...before, validations: earlier },
      (progress) =>
        isSettled(progress) && !progress.validations.some((each) => queued.has(each.id) && isUnderWay(each)),
    );

    const session = await findSession(client, before.id);
    // Hooks may have moved the work to a new tree, so for the whole set the gate decides.
    const passed =
      (input.check ?? input.command) === undefined
        ? !session.blockers.some(({ stage, blocksCompletion }) => stage === 'CHECKS' && blocksCompletion)
        : session.validations.every((each) => !queued.has(each.id) || each.status === 'PASSED');
    return {
      value: session,
      lines: [...gateSummary(session), ...(await whatNext(client, output, session))],
      exitCode: passed ? EXIT.done : EXIT.failed,
    };
  },
});

async function takeChangesOfCheck(client: Client, output: Output, { validations }: Session): Promise<void> {
  const source = validations.findLast(({ canTakeChanges }) => canTakeChanges);
  if (!source)
    throw new CountersignError(
      'CONFLICT',
      'No check has changed files of the present tree. Leave out --take-changes.',
    );
  const taken = await client.request(TakeValidationChangesDocument, { input: { validationId: source.id } });
  output.tell(`Took the changes as checkpoint ${taken.takeValidationChanges.number}.`);
}
