import { z } from 'zod';
import { parseUserValue } from '../config/user-file/parse-user-file';
import { CountersignError } from '../errors';
import { isRecord } from '../text';

export const MOST_QUESTIONS = 5;

const sentences = z
  .array(z.string().trim())
  .transform((items) => [...new Set(items.filter(Boolean))])
  .default([]);

const reviewSchema = z.object({
  verdict: z.enum(['PASS', 'BLOCKED']),
  findings: sentences,
  questions: sentences,
});

export type RequirementReview = z.output<typeof reviewSchema>;

/** Throws unless the reply says one thing plainly, so that nothing doubtful counts as a PASS. */
export function readReview(value: unknown): RequirementReview {
  const { verdict, findings, questions } = isRecord(value) ? value : {};
  const review = parseUserValue(
    'The review',
    { verdict, findings: findings ?? [], questions: questions ?? [] },
    reviewSchema,
  );
  if (review.verdict === 'PASS' && review.questions.length > 0)
    throw new CountersignError('BAD_INPUT', 'A PASS asks no questions. Reply BLOCKED, or leave them out.');
  if (review.verdict === 'BLOCKED' && review.findings.length + review.questions.length === 0)
    throw new CountersignError('BAD_INPUT', 'BLOCKED needs at least one finding or question.');
  return review;
}
