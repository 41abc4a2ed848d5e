import type { QuestionTopic } from '../questions/topics';
import { titleOf } from '../sessions/commit-message';
import { statusInWords } from '../sessions/transitions';
import { bullets } from '../text/prompt-parts';
import { isDelivered, type ChunkProjection, type PackageProjection } from './reports/projection';
import { diffSummary, validationLine } from './reports/summary';

/** Why a whole package waits for a person. Each has one open question. */
export type StopKind =
  'CHOSEN_STOP' | 'BUDGET' | 'DEBT' | 'FAULT' | 'NO_REVIEW' | 'REVIEW_BLOCKED' | 'CLOSE_COMMIT';

export interface Stop {
  kind: StopKind;
  /** What an answer covers: a stop's name, a debt's id, the content of the final review. */
  subject: string;
  reason: string;
}

interface StopQuestion {
  topic: QuestionTopic;
  ask: string;
  options: string[];
  freeText: boolean;
}

export const STOP_QUESTIONS: Readonly<Record<StopKind, StopQuestion>> = {
  CHOSEN_STOP: {
    topic: 'package_stop',
    ask: 'Continue, or finish with what is done?',
    options: ['continue', 'finish'],
    freeText: false,
  },
  BUDGET: {
    topic: 'package_budget',
    ask: 'Continue with the same allowance again?',
    options: ['continue', 'cancel'],
    freeText: false,
  },
  DEBT: {
    topic: 'package_debt',
    ask: 'What should become of it?',
    options: ['make a chunk', 'not blocking', 'resolved'],
    freeText: false,
  },
  FAULT: {
    topic: 'package_fault',
    ask: 'Continue once that is mended?',
    options: ['continue', 'cancel'],
    freeText: false,
  },
  NO_REVIEW: {
    topic: 'package_rework',
    ask: 'Write what should change, and it becomes a chunk. Or continue to a new review, or cancel.',
    options: ['continue', 'cancel'],
    freeText: true,
  },
  REVIEW_BLOCKED: {
    topic: 'package_review',
    ask: 'Have the Developer fix it in the final review, or cancel the package? You can also mend it there yourself.',
    options: ['fix', 'cancel'],
    freeText: false,
  },
  CLOSE_COMMIT: {
    topic: 'close_commit',
    ask: 'Land it and close the package?',
    options: ['approve', 'reject'],
    freeText: false,
  },
};

/** What a person needs in order to choose between going on and ending here. */
export function progressDetails({ chunks }: PackageProjection): string {
  const lines = (some: ChunkProjection[], more: (chunk: ChunkProjection) => string): string =>
    bullets(
      some.map((chunk) => `${chunk.definition.key}: ${titleOf(chunk.definition.goal)}${more(chunk)}`),
    ) || 'Nothing.';
  const done = lines(
    chunks.filter(isDelivered),
    (chunk) => `\n  ${diffSummary(chunk)} ${validationLine(chunk)}`,
  );
  const toCome = lines(
    chunks.filter(({ outcome }) => outcome.kind === 'PENDING'),
    ({ status }) => (status === 'BACKLOG' ? '' : ` (${statusInWords(status)})`),
  );
  return `Done:\n${done}\n\nStill to do:\n${toCome}`;
}
