import {
  type Client,
  connect,
  defineCommand,
  EXIT,
  flag,
  MARKS,
  type Outcome,
  type Output,
  paint,
  requireConfirmation,
  yesOption,
} from '../../kit';
import { standingAgainst } from '../../sessions/blockers';
import { evidence, gateSummary, headline, whatNext } from '../../sessions/evidence';
import { findSession, type Session, sessionArgument } from '../../sessions/find';
import { followSession, restsWithForge } from '../../sessions/follow';
import { pullRequestLines } from '../../sessions/pull-request';
import { RunValidationDocument, TakeCheckpointDocument } from '../../sessions/sessions.generated';
import { requireReason, type Waiver, waiverOptions } from '../../sessions/waiver';
import { ApproveForLandingDocument, CancelLandingDocument, LandSessionDocument } from './land.generated';

const SHORT_HASH_LENGTH = 10;

export const landCommand = defineCommand({
  name: 'land',
  summary: 'Show the evidence, approve that tree and land it',
  details:
    'Checks that are missing run first. Exits 1, and lands nothing, while a blocker stands. With a pull request, it returns once that is open.',
  examples: ['land 3f2a9c1e', 'land 3f2a9c1e --yes --waive NO_CHECKS --reason "Only prose"'],
  parameters: {
    id: sessionArgument,
    yes: yesOption,
    pr: flag('--pr', 'land through a pull request, whatever the rules say'),
    wait: flag('--wait', 'wait until its pull request is merged or sent back'),
    cancel: flag('--cancel', 'take back a landing that is under way'),
    ...waiverOptions,
  },
  async run({ id, yes, pr, wait, cancel, ...waiver }, output) {
    requireReason(waiver);
    const client = await connect(output);
    if (!cancel) return landSession(client, output, id, { yes, pr, wait, ...waiver });
    const { cancelLanding } = await client.request(CancelLandingDocument, { input: { sessionId: id } });
    return {
      value: cancelLanding,
      lines: [`Cancelled the landing. Session ${cancelLanding.shortId} is open again.`],
    };
  },
});

export async function landSession(
  client: Client,
  output: Output,
  id: string,
  { yes, pr = false, wait = false, ...waiver }: Waiver & { yes: boolean; pr?: boolean; wait?: boolean },
): Promise<Outcome> {
  let session = await findSession(client, id);

  if (session.status === 'OPEN') session = await gatherEvidence(client, output, session);
  // Someone else may have landed or ended it while the checks ran.
  if (session.status === 'OPEN') {
    output.print(headline(session), ...evidence(session), '');
    if (standingAgainst(session.blockers, waiver.waive).length > 0) return blocked(client, output, session);
    if (!yes) await requireConfirmation(output, confirmation(session, waiver));
    await approveAndLand(client, session, waiver, pr);
  }
  await followSession(
    client,
    output,
    session,
    (progress) => progress.status !== 'LANDING' || (!wait && restsWithForge(progress)),
  );
  return outcomeOf(client, output, await findSession(client, session.id));
}

async function gatherEvidence(client: Client, output: Output, before: Session): Promise<Session> {
  const input = { sessionId: before.id };
  await client.request(TakeCheckpointDocument, { input });
  const settled = await followSession(client, output, before);
  if (settled.gate?.nextStep === 'RUN_CHECKS') {
    await client.request(RunValidationDocument, { input });
    await followSession(client, output, settled);
  }
  return findSession(client, before.id);
}

async function approveAndLand(
  client: Client,
  { id, tree, baseCommit, commitMessage, targetBranch, gate }: Session,
  waiver: Waiver,
  pullRequest: boolean,
): Promise<void> {
  // An open gate has its approval, and another would replace the waivers that came with it.
  if (!gate?.open)
    await client.request(ApproveForLandingDocument, {
      input: { sessionId: id, tree, baseCommit, commitMessage, targetBranch, ...waiver },
    });
  await client.request(LandSessionDocument, { input: { sessionId: id }, pullRequest });
}

function confirmation({ tree, targetBranch }: Session, { waive }: Waiver): string {
  const waiving = waive.length > 0 ? `, waive ${waive.join(', ')}` : '';
  return `Approve tree ${tree.slice(0, SHORT_HASH_LENGTH)}${waiving} and land it on ${targetBranch}?`;
}

async function outcomeOf(client: Client, output: Output, session: Session): Promise<Outcome> {
  const { status, landedCommit, targetBranch } = session;
  if (session.pullRequest?.unchecked && status === 'LANDED')
    return { value: session, lines: pullRequestLines(session), exitCode: EXIT.failed };
  if (status === 'LANDING') return withForge(client, output, session);
  if (status === 'LANDED' && landedCommit) {
    const commit = paint('cyan', landedCommit.slice(0, SHORT_HASH_LENGTH));
    return { value: session, lines: [[MARKS.good, ` Landed on ${targetBranch} as `, commit, '.']] };
  }
  output.print(...gateSummary(session));
  return blocked(client, output, session);
}

async function withForge(client: Client, output: Output, session: Session): Promise<Outcome> {
  const fault = session.blockers.find(({ nature }) => nature === 'OBSTACLE');
  const state = fault
    ? [MARKS.bad, ` Not landed yet. ${fault.message} ${fault.nextAction}`]
    : [MARKS.waiting, ` ${session.pullRequest?.waitsFor ?? 'The landing is under way.'}`];
  const lines = [...pullRequestLines(session), '', state, ...(await whatNext(client, output, session))];
  return { value: session, lines, ...(fault && { exitCode: EXIT.failed }) };
}

async function blocked(client: Client, output: Output, session: Session): Promise<Outcome> {
  const cause =
    session.status === 'OPEN' ? 'the gate is closed' : `the session is ${session.status.toLowerCase()}`;
  output.tell([MARKS.bad, ` Not landed: ${cause}.`]);
  return { value: session, lines: await whatNext(client, output, session), exitCode: EXIT.failed };
}
