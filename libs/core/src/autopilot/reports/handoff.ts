import { shortId } from '../../sessions/commit-message';
import { deliverySummary } from '../../sessions/delivery';
import { statusInWords } from '../../sessions/transitions';
import { countedChunks, isDelivered, type PackageProjection } from './projection';

export interface Handoff {
  state: string;
  blockers: string[];
  recommendedAction: string;
  /** Null when nothing is left to do. */
  command: string | null;
  needsApproval: boolean;
}

type Advice = Pick<Handoff, 'recommendedAction' | 'command' | 'needsApproval'>;

export function handoffOf(projection: PackageProjection): Handoff {
  const { status, stopReason, questions, openQuestions, review } = projection;
  const state = stateOf(projection);
  return {
    state: stopReason === null ? state : `${state} ${stopReason}`,
    blockers: [
      ...(status === 'DRAFT' ? openQuestions.map((question) => `Open question: ${question}`) : []),
      ...questions.map(({ text }) => text),
      ...(review?.blockers ?? []).filter(({ needsWork }) => needsWork).map(({ message }) => message),
    ],
    ...adviceFor(projection),
  };
}

function stateOf(projection: PackageProjection): string {
  const { title, status, delivery } = projection;
  const chunks = countedChunks(projection);
  const count = `${chunks.filter(isDelivered).length} of ${chunks.length} chunks done`;
  if (delivery.state === 'UNDONE' || delivery.state === 'DROPPED')
    return `“${title}” is no longer in place, with ${count}. ${deliverySummary(delivery)}`;
  return `“${title}” is ${status === 'DRAFT' ? 'a draft' : statusInWords(status)}, with ${count}.`;
}

function adviceOnceLanded({ id, delivery, review }: PackageProjection): Advice {
  const { state, branch } = delivery;
  if (state === 'ON_BRANCH') return advice(`Nothing is left to do: it is on ${branch}.`, null, false);
  if (state === 'UNKNOWN') return advice(deliverySummary(delivery), 'doctor', false);
  if (review?.undoId)
    return advice(
      'To bring it back, undo the session that undid it.',
      `undo ${shortId(review.undoId)}`,
      true,
    );
  return advice(
    'To have it done again, export it and import that.',
    `package export ${shortId(id)} DIR`,
    true,
  );
}

function adviceFor(projection: PackageProjection): Advice {
  const { status, questions, review, openQuestions, paused, chunks, heldOn } = projection;
  const id = shortId(projection.id);
  const [question] = questions;
  if (status === 'COMPLETED') return adviceOnceLanded(projection);
  if (status === 'CANCELLED') {
    const kept = chunks.some(isDelivered) ? ` What was finished stays on ${heldOn ?? ''}.` : '';
    return advice(`Nothing is left to do.${kept}`, null, false);
  }
  if (status === 'DRAFT') {
    return openQuestions.length > 0
      ? advice('Settle its open questions, and remove them.', `package edit ${id}`, true)
      : advice('Read the chunks, then approve the package.', `package approve ${id}`, true);
  }
  if (status === 'IN_REVIEW' && review?.status === 'OPEN') {
    const session = shortId(review.sessionId);
    const obstacle = review.blockers.find(({ needsWork }) => needsWork);
    return obstacle
      ? advice(obstacle.nextAction, `session show ${session}`, true)
      : advice(`Review the branch, then land it on ${projection.targetBranch}.`, `land ${session}`, true);
  }
  if (question) {
    const option = question.options.find((one) => !question.needsComment.includes(one)) ?? 'ANSWER';
    return advice(
      `Answer with one of: ${question.options.join(', ')}.`,
      `question answer ${shortId(question.id)} ${option.includes(' ') ? `'${option}'` : option}`,
      true,
    );
  }
  return paused
    ? advice('Resume it when you are ready.', `package resume ${id}`, false)
    : advice('Autopilot is at work, and needs nothing from you.', `package show ${id}`, false);
}

function advice(recommendedAction: string, command: string | null, needsApproval: boolean): Advice {
  return { recommendedAction, command: command && `countersign ${command}`, needsApproval };
}
