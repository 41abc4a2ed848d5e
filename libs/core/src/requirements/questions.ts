import { bullets, joined } from '../text/prompt-parts';
import type { RequirementEvent } from './apply-event';
import { describeDraft } from './draft';
import { requirementTitle } from './standing';
import { latestVersion, type RequirementState } from './state';

export const REQUIREMENT_TOPICS = [
  'requirement_question',
  'requirement_approval',
  'requirement_blocked',
] as const;

export type RequirementTopic = (typeof REQUIREMENT_TOPICS)[number];

interface RequirementQuestion {
  topic: RequirementTopic;
  subject: string;
  text: string;
  details: string;
  options: string[];
  freeText: boolean;
  needsComment: string[];
}

interface RequirementAnswer {
  topic: RequirementTopic;
  subject: string;
  answer: string;
  comment: string | null;
  by: string;
  hasPackage: boolean;
}

const FREE = { freeText: true, needsComment: [] };

/** Exactly the questions that are open in this state. `impact` says what an amendment would affect. */
export function requirementQuestions(
  state: RequirementState,
  impact: readonly string[] = [],
): RequirementQuestion[] {
  const { status, hold, plan, unanswered } = state;
  const title = requirementTitle(state);
  const latest = latestVersion(state);
  if (hold) {
    return [
      {
        ...FREE,
        topic: 'requirement_blocked',
        subject: hold.step,
        text: `The requirement “${title}” waits for you. ${hold.reason} Retry, or write what should change.`,
        details: joined([
          hold.details,
          plan
            ? 'To accept makes a draft package of the last sound plan, with any findings as open questions.'
            : '',
        ]).trim(),
        options: ['retry', ...(plan ? ['accept'] : []), 'cancel'],
      },
    ];
  }
  if (latest && status === 'WAITING_FOR_APPROVAL') {
    return [
      {
        topic: 'requirement_approval',
        subject: String(latest.number),
        text: `Approve version ${latest.number} of the requirement “${title}”?`,
        details: joined([
          describeDraft(latest.draft),
          impact.length > 0 ? `Effect on planned work:\n${bullets(impact)}` : '',
          'To have it drafted again, reject it and say what should change.',
        ]).trim(),
        options: ['approve', 'reject'],
        freeText: false,
        needsComment: ['reject'],
      },
    ];
  }
  const details = `Requirements Review needs this for “${title}”.`;
  return unanswered.map((text) => ({
    ...FREE,
    topic: 'requirement_question',
    subject: text,
    text,
    details,
    options: [],
  }));
}

export function eventOfAnswer({
  topic,
  subject,
  answer,
  comment,
  by,
  hasPackage,
}: RequirementAnswer): RequirementEvent {
  const said = [answer, comment].filter(Boolean).join('\n');
  switch (topic) {
    case 'requirement_question':
      return { type: 'ANSWERED', question: subject, answer: said };
    case 'requirement_approval':
      return answer === 'approve'
        ? { type: 'APPROVED', version: Number(subject), by, hasPackage }
        : { type: 'CHANGE_REQUESTED', request: comment ?? said };
    case 'requirement_blocked':
      if (answer === 'cancel') return { type: 'CANCELLED' };
      if (answer === 'accept') return { type: 'PLAN_ACCEPTED' };
      return { type: 'RETRIED', guidance: answer === 'retry' ? comment : said };
  }
}
