import { z } from 'zod';
import { parseUserValue } from '../config/user-file/parse-user-file';
import { messageOf } from '../errors';
import { isRecord, listOf } from '../text';
import { listed, meansNothing, sentenceOf, sentencesField } from '../turns/sentences';
import { replyValue } from './reply-value';
import type { DebtKind } from './statuses';

const itemsSchema = z.unknown().optional().transform(listed);

const replySchema = z.looseObject({
  verdict: z.enum(['PASS', 'BLOCKED']),
  classification: z.enum(['fixable', 'requires_decision', 'scope_change']).nullable().catch(null),
  findings: sentencesField,
  criteria: z
    .array(
      z.looseObject({
        criterion: z.string(),
        met: z.boolean(),
        evidence: z.unknown().optional().transform(sentenceOf),
      }),
    )
    .default([]),
  testImpact: z.enum(['met', 'missing']).default('met'),
  matters: sentencesField,
  good: sentencesField,
  bad: itemsSchema,
  ugly: itemsSchema,
});

interface QaCriterion {
  criterion: string;
  met: boolean;
  evidence: string;
}

export interface QaItem {
  kind: DebtKind;
  text: string;
  serious: boolean;
}

export interface QaVerdict {
  verdict: 'PASS' | 'BLOCKED';
  classification: 'fixable' | 'requires_decision' | 'scope_change' | null;
  findings: string[];
  criteria: QaCriterion[];
  /** What QA says that a person must decide. */
  matters: string[];
  good: string[];
  items: QaItem[];
}

interface Expectations {
  acceptance: readonly string[];
  testImpact: string;
}

/** Whatever is not clearly a verdict is a fault, and so is a PASS that does not cover every criterion. */
export function readVerdict(reply: string, chunk: Expectations): { verdict: QaVerdict } | { fault: string } {
  let parsed: z.output<typeof replySchema>;
  try {
    parsed = parseUserValue('The verdict', replyValue(reply, Object.keys(replySchema.shape)), replySchema);
  } catch (error) {
    return { fault: messageOf(error) };
  }
  // A person accepts missing tests as a follow-up, in the same way as any other serious item.
  const missingTests = { text: `The test impact is not met: ${chunk.testImpact}`, serious: true };
  const verdict: QaVerdict = {
    verdict: parsed.verdict,
    classification: parsed.verdict === 'BLOCKED' ? parsed.classification : null,
    findings: parsed.findings,
    criteria: parsed.criteria.map(({ criterion, met, evidence }) => ({
      criterion: chunk.acceptance.find((one) => isSame(one, criterion)) ?? criterion,
      met,
      evidence,
    })),
    matters: parsed.matters,
    good: parsed.good,
    items: [
      ...itemsOf('BAD', parsed.testImpact === 'met' ? parsed.bad : [...parsed.bad, missingTests]),
      ...itemsOf('UGLY', parsed.ugly),
    ],
  };
  const unmet = verdict.verdict === 'PASS' ? unmetCriteria(verdict, chunk.acceptance) : [];
  if (unmet.length === 0) return { verdict };
  return { fault: `It says PASS, but does not mark as met: ${listOf(unmet.map((one) => `“${one}”`))}.` };
}

export function unmetCriteria({ criteria }: QaVerdict, acceptance: readonly string[]): string[] {
  const unnamed = acceptance.filter((one) => !criteria.some(({ criterion }) => isSame(one, criterion)));
  return [...unnamed, ...criteria.filter(({ met }) => !met).map(({ criterion }) => criterion)];
}

function itemsOf(kind: DebtKind, items: z.output<typeof itemsSchema>): QaItem[] {
  return items
    .map((item) => {
      const { serious = false, ...rest } = isRecord(item) ? item : { text: item };
      // Whatever does not plainly say no counts as serious.
      return { kind, text: sentenceOf(rest), serious: !/^(?:false|no|0|)$/i.test(sentenceOf(serious)) };
    })
    .filter(({ text }) => !meansNothing(text));
}

/** Forgives how a criterion was copied (case, spacing, quotes, a list marker), but no other wording. */
function isSame(one: string, other: string): boolean {
  const fold = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/^\s*(?:\d+[.)]|[-*])\s+|[`"'“”‘’]|\.\s*$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  return fold(one) === fold(other);
}
