import type { NextStep } from '@countersign/api';
import type { QuestionView } from '../questions/question-view';
import { type SessionRowView, toSessionRow } from '../sessions/session-row-view';
import type { InboxQuery } from './inbox.generated';

export interface QuestionItem {
  question: QuestionView;
  closed: boolean;
}

export interface SessionGroup {
  heading: string;
  sessions: SessionRowView[];
}

const GROUPS: { heading: string; steps: NextStep[] }[] = [
  { heading: 'Blocked', steps: ['FIX', 'RESOLVE_CONFLICT', 'RUN_CHECKS', 'APPROVE', 'LAND'] },
  { heading: 'Running', steps: ['WAIT'] },
  { heading: 'Waiting for changes', steps: ['MAKE_CHANGES'] },
];

/** A session that has an open question is already in the inbox as that question. */
export function toSessionGroups({ questions, sessions }: InboxQuery): SessionGroup[] {
  const asked = new Set(questions.nodes.map(({ session }) => session?.id));
  return GROUPS.map(({ heading, steps }) => ({
    heading,
    sessions: sessions.nodes
      .filter(({ id, gate }) => !asked.has(id) && gate && steps.includes(gate.nextStep))
      .map(toSessionRow),
  })).filter((group) => group.sessions.length > 0);
}

/** The open questions. One that has closed keeps its place while somebody is still using its card. */
export function keepQuestionsInUse(
  open: readonly QuestionView[],
  shown: readonly QuestionItem[],
  inUse: ReadonlySet<string>,
): QuestionItem[] {
  const items = open.map((question) => ({ question, closed: false }));
  shown.forEach(({ question }, index) => {
    if (inUse.has(question.id) && !open.some(({ id }) => id === question.id))
      items.splice(index, 0, { question, closed: true });
  });
  return items;
}
