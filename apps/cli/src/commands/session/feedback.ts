import { CountersignError } from '@countersign/core';
import {
  argument,
  attachOption,
  type Client,
  connect,
  defineCommand,
  detachOption,
  EXIT,
  flag,
  type Outcome,
  type Output,
  readAttachments,
  textOption,
  tuningOptions,
  watchUntil,
  withSpinner,
} from '../../kit';
import { cancelledJobTeller } from '../../questions/cancelled-jobs';
import { gateSummary, whatNext } from '../../sessions/evidence';
import { findProgress, findSession, found, sessionArgument } from '../../sessions/find';
import { followSession } from '../../sessions/follow';
import type { SessionProgressFragment } from '../../sessions/sessions.generated';
import { quoted } from '../../sessions/validation-output';
import {
  AddCommentDocument,
  CancelTurnDocument,
  FollowUpDocument,
  FollowUpStateDocument,
  type FollowUpTurnFragment as Turn,
} from './feedback.generated';

const UNDER_WAY: readonly Turn['status'][] = ['QUEUED', 'RUNNING', 'WAITING'];

interface FollowUpState {
  working: boolean;
  turn: Turn | null;
}

export const prompt = defineCommand({
  name: 'prompt',
  summary: "Send the session's agent its next prompt, or steer it while it works",
  details: 'Waits for the reply and the checks. Exits 1 unless the agent replied.',
  examples: ['session prompt 3f2a9c1e "Also cover the empty cart"'],
  parameters: {
    id: sessionArgument,
    message: argument('message', 'what the agent should do or know'),
    agent: textOption('--agent <name>', 'a model or agent from config.yml'),
    ...tuningOptions,
    attach: attachOption,
    detach: detachOption,
  },
  async run({ id, attach, detach, ...input }, output) {
    const attachments = await readAttachments(attach);
    const client = await connect(output);
    const before = await findProgress(client, id);
    const { followUp: turn } = await client.request(FollowUpDocument, {
      input: { sessionId: before.id, ...input, attachments },
    });
    return detach ? sentTo(turn) : followTurn(client, output, before, turn);
  },
});

export const cancel = defineCommand({
  name: 'cancel',
  summary: "Stop the session's agent and keep its work",
  details: 'The session stays open. To end it, use finalize or reject.',
  examples: ['session cancel 3f2a9c1e'],
  parameters: { id: sessionArgument },
  async run({ id }, output) {
    const client = await connect(output);
    const { turn } = await followUpState(client, id);
    if (!turn || !UNDER_WAY.includes(turn.status)) {
      const message = `No agent is at work in session ${id}. To end the session: countersign session reject ${id}`;
      throw new CountersignError('CONFLICT', message);
    }
    const { cancelTurn } = await client.request(CancelTurnDocument, { id: turn.id });
    return { value: cancelTurn, lines: [`Stopped ${turn.agent}. Its work is kept.`] };
  },
});

export const comment = defineCommand({
  name: 'comment',
  summary: 'Comment on a line of the diff, for the next request for changes',
  examples: ['session comment 3f2a9c1e src/cart.ts:42 "This rounds too early"'],
  parameters: {
    id: sessionArgument,
    place: argument('file:line', "the file, from the repository's root, and a line of it"),
    body: argument('text', 'the comment'),
    old: flag('--old', 'count the line in the file as it was before the change'),
  },
  async run({ id, place, body, old }, output) {
    const [, path, line] = /^(.+):(\d{1,9})$/.exec(place) ?? [];
    if (path === undefined)
      throw new CountersignError('BAD_INPUT', `${place} names no line. Write it as src/cart.ts:42.`);
    const client = await connect(output);
    const { addComment: added } = await client.request(AddCommentDocument, {
      input: { sessionId: id, path, line: Number(line), side: old ? 'OLD' : 'NEW', body },
    });
    return {
      value: added,
      lines: [
        `Commented on ${added.path}:${added.line}`,
        quoted(added.lineText),
        `Send your comments with: countersign session request-changes ${id} --reason "WHY"`,
      ],
    };
  },
});

export async function followUpState(client: Client, id: string): Promise<FollowUpState> {
  return found(id, await client.request(FollowUpStateDocument, { id })).followUp;
}

function sentTo(turn: Turn): Outcome {
  return { value: turn, lines: [`Sent the message to ${turn.agent}.`] };
}

async function followTurn(
  client: Client,
  output: Output,
  before: SessionProgressFragment,
  sent: Turn,
): Promise<Outcome> {
  const tellOfCancelledJobs = cancelledJobTeller(client, output, before.id);
  const state = await withSpinner(output, `${sent.agent} is working`, () =>
    watchUntil(client, {
      watches: [{ kind: 'session', id: before.id }],
      resumeWith: `countersign session show ${before.shortId}`,
      read: () => tellOfCancelledJobs().then(() => followUpState(client, before.id)),
      until: ({ working, turn }: FollowUpState) => !working || turn?.waitingFor === 'ANSWER',
    }),
  );
  const turn = state.turn ?? sent;
  if (turn.waitingFor === 'ANSWER') {
    const lines = [`${turn.agent} waits for an answer. Give it with: countersign next`];
    return { value: turn, lines, exitCode: EXIT.failed };
  }
  // A run checks and reports the work of its own turns.
  if (UNDER_WAY.includes(turn.status)) return sentTo(turn);

  const failure = turn.failure && `${turn.failure.message} ${turn.failure.nextAction}`;
  output.tell(...(turn.reply ?? failure ?? `${turn.agent} was stopped.`).split('\n'));
  await followSession(client, output, before);
  const session = await findSession(client, before.id);
  return {
    value: turn,
    lines: [...gateSummary(session), ...(await whatNext(client, output, session))],
    exitCode: turn.status === 'SUCCEEDED' ? EXIT.done : EXIT.failed,
  };
}
