import { type Client, connect, defineCommand, requiredOption, textOption } from '../../kit';
import { evidence, headline, whatNext } from '../../sessions/evidence';
import { findProgress, sessionArgument } from '../../sessions/find';
import { ApproveSessionDocument } from '../../sessions/sessions.generated';
import { requireReason, waiverOptions } from '../../sessions/waiver';
import { followUpState } from './feedback';
import { RejectSessionDocument, RequestChangesDocument } from './session.generated';

const subject = {
  id: sessionArgument,
  tree: textOption('--tree <hash>', 'the tree that you reviewed; refused when the session has moved on'),
};

export const approve = defineCommand({
  name: 'approve',
  summary: 'Approve the latest checkpoint without landing it',
  examples: [
    'session approve 3f2a9c1e',
    'session approve 3f2a9c1e --waive FLAGGED --reason "The CI edit is intended"',
  ],
  parameters: {
    ...subject,
    message: textOption(
      '--message <text>',
      'the commit message that you reviewed; refused when it has changed',
    ),
    ...waiverOptions,
  },
  async run({ id, tree, message, ...waiver }, output) {
    requireReason(waiver);
    const client = await connect(output);
    const input = { ...(await reviewed(client, id, tree)), commitMessage: message, ...waiver };
    const { approveSession: session } = await client.request(ApproveSessionDocument, { input });
    return {
      value: session,
      lines: [
        ['Approved ', headline(session)],
        ...evidence(session),
        ...(await whatNext(client, output, session)),
      ],
    };
  },
});

export const requestChanges = defineCommand({
  name: 'request-changes',
  summary: 'Send the work back with your line comments, saying what should change',
  examples: ['session request-changes 3f2a9c1e --reason "Keep the old flag working"'],
  parameters: { ...subject, reason: requiredOption('--reason <text>', 'what should change') },
  async run({ id, tree, reason }, output) {
    const client = await connect(output);
    const input = { ...(await reviewed(client, id, tree)), reason };
    const { requestChanges: session } = await client.request(RequestChangesDocument, { input });
    const { working, turn } = await followUpState(client, session.id);
    const next =
      working && turn
        ? [`${turn.agent} is working on it. See: countersign session show ${session.shortId}`]
        : await whatNext(client, output, session);
    return { value: session, lines: [['Requested changes to ', headline(session)], ...next] };
  },
});

export const reject = defineCommand({
  name: 'reject',
  summary: 'Reject the work and end the session',
  details: 'Its checkpoints stay on record.',
  examples: ['session reject 3f2a9c1e --reason "Wrong approach"'],
  parameters: { ...subject, reason: textOption('--reason <text>', 'why') },
  async run({ id, tree, reason }, output) {
    const client = await connect(output);
    const input = { ...(await reviewed(client, id, tree)), reason };
    const { rejectSession: session } = await client.request(RejectSessionDocument, { input });
    return { value: session, lines: [['Rejected ', headline(session)]] };
  },
});

async function reviewed(
  client: Client,
  id: string,
  tree?: string,
): Promise<{ sessionId: string; tree: string }> {
  const session = await findProgress(client, id);
  return { sessionId: session.id, tree: tree ?? session.tree };
}
