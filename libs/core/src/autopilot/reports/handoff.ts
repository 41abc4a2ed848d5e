import { shortId } from '../../sessions/commit-message';
import { statusInWords } from '../../sessions/transitions';
import type { PackageProjection } from './projection';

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
  const { title, status, chunks, stopReason, questions, openQuestions, review } = projection;
  const done = chunks.filter((chunk) => chunk.status === 'DONE').length;
  const state = `“${title}” is ${status === 'DRAFT' ? 'a draft' : statusInWords(status)}, with ${done} of ${chunks.length} chunks done.`;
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

function adviceFor(projection: PackageProjection): Advice {
  const { status, questions, review, openQuestions, paused, branch } = projection;
  const id = shortId(projection.id);
  const [question] = questions;
  if (status === 'COMPLETED')
    return advice(`Nothing is left to do: it is on ${projection.targetBranch}.`, null, false);
  if (status === 'CANCELLED') {
    return advice(
      `Nothing is left to do.${branch === null ? '' : ` What was finished stays on ${branch}.`}`,
      null,
      false,
    );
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
