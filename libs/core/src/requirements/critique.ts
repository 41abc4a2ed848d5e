import { z } from 'zod';
import { parseUserValue } from '../config/user-file/parse-user-file';
import { CountersignError } from '../errors';
import { isRecord } from '../text';
import { sentencesField } from '../turns/sentences';

export const MOST_QUESTIONS = 5;

const critiqueSchema = z.object({
  verdict: z.enum(['PASS', 'BLOCKED']),
  findings: sentencesField,
  questions: sentencesField,
});

export const CRITIQUE_KEYS = Object.keys(critiqueSchema.shape);

export type Critique = z.output<typeof critiqueSchema>;

/** Throws unless the reply says one thing plainly, so that nothing doubtful counts as a PASS. */
export function readCritique(value: unknown): Critique {
  const { verdict, findings, questions } = isRecord(value) ? value : {};
  const critique = parseUserValue('The review', { verdict, findings, questions }, critiqueSchema);
  if (critique.verdict === 'PASS' && critique.questions.length > 0)
    throw new CountersignError('BAD_INPUT', 'A PASS asks no questions. Reply BLOCKED, or leave them out.');
  if (critique.verdict === 'BLOCKED' && critique.findings.length + critique.questions.length === 0)
    throw new CountersignError('BAD_INPUT', 'BLOCKED needs at least one finding or question.');
  return critique;
}
