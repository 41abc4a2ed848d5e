import { z } from 'zod';
import { parseUserValue } from '../config/user-file/parse-user-file';
import { messageOf } from '../errors';
import { UNREADABLE_PART } from '../feedback/diff-parts';
import { excerpt } from '../runs/check-feedback';
import { listOf } from '../text';
import type { EndedTurn } from '../turns/outcome';
import { meansNothing, sentenceOf } from '../turns/sentences';
import { briefFor, onHold, type ChunkChanges, type ChunkState, type TurnPurpose } from './chunk-state';
import type { ChunkDefinition } from './definition';
import { handoff, type NewEvidence } from './evidence';
import { holdFor } from './holds';
import { soundsSensitive } from './matters';
import { replyValue } from './reply-value';
import { readVerdict } from './verdict';

const NOTES_KEPT = 8000;
const ESCALATION = /^[\s*#]*(DECISION NEEDED|DISAGREE|MISSING MECHANISM)\**:\**/gm;
const NONE_AND_WHY = /^\W*(?:none|n\/a)\**\s*(?:[.;(—–]|- )(?!.*\b(?:but|however|except)\b)/i;

/** Another attempt may well go better. Any other failure needs a person. */
const PASSING_FAILURES = ['CRASHED', 'SILENT', 'STUCK'];

const adviceSchema = z.looseObject({
  decision: z.enum(['pass', 'improve', 'veto']),
  text: z.unknown().optional().transform(sentenceOf),
});

export interface TurnContext {
  state: ChunkState;
  definition: ChunkDefinition;
  researchGating: boolean;
  /** What the turn had to see of the diff, and did not. */
  unreadDiffParts?: readonly number[] | null;
}

export interface TurnResult {
  changes: ChunkChanges;
  evidence: NewEvidence;
}

/** What a role's turn adds to a chunk's evidence, and how it changes the chunk. */
export function afterTurn(purpose: TurnPurpose, turn: EndedTurn, context: TurnContext): TurnResult {
  if (turn.state !== 'REPLIED') return afterFailure(purpose, turn, context.state);
  const { reply } = turn;
  switch (purpose) {
    case 'DEVELOP':
      return afterDeveloper(reply, context);
    case 'JUDGE':
      return afterQa(reply, context);
    case 'SYNTHESIZE':
      return afterSynthesizer(reply, context.state);
  }
}

function afterFailure(
  purpose: TurnPurpose,
  turn: Exclude<EndedTurn, { state: 'REPLIED' }>,
  { brief, attempts }: ChunkState,
): TurnResult {
  if (turn.state === 'FAILED' && turn.failure.kind === 'INTERRUPTED') {
    const text = 'The server stopped during the turn. It is taken again, and costs no attempt.';
    return { changes: purpose === 'DEVELOP' ? { attempts: attempts - 1 } : {}, evidence: handoff(text) };
  }
  const text = turn.state === 'FAILED' ? turn.problem : 'The turn was cancelled.';
  const mayRepeat = turn.state === 'FAILED' && PASSING_FAILURES.includes(turn.failure.kind);
  if (mayRepeat && purpose === 'JUDGE')
    return { changes: {}, evidence: { role: 'QA', kind: 'NO_VERDICT', text } };

  const evidence = handoff(text);
  if (mayRepeat && purpose === 'DEVELOP' && brief) {
    const feedback = [brief.feedback, `The last attempt broke off. ${turn.failure.message}`]
      .filter(Boolean)
      .join('\n');
    return { changes: { brief: { ...brief, feedback } }, evidence };
  }
  return { changes: onHold(holdFor('FAULT', 'A role could not finish its turn.', [text])), evidence };
}

function afterDeveloper(reply: string, { state, researchGating }: TurnContext): TurnResult {
  const text = excerpt(reply, NOTES_KEPT) || 'The Developer left no notes.';
  const evidence: NewEvidence = { role: 'DEVELOPER', kind: 'IMPLEMENTATION', text };
  const { marker, rest = '' } = escalationIn(reply) ?? {};
  const said = excerpt(rest, NOTES_KEPT);
  if (marker === undefined) return { changes: { brief: null }, evidence };
  if (marker === 'MISSING MECHANISM' && researchGating && !state.researched && !soundsSensitive(said)) {
    return { changes: { brief: briefFor('RESEARCH', said), researched: true }, evidence };
  }
  const hold =
    marker === 'DISAGREE'
      ? holdFor('DISAGREEMENT', 'The Developer disagrees with the findings.', [
          state.brief?.feedback ?? '',
          said,
        ])
      : marker === 'MISSING MECHANISM'
        ? holdFor('MISSING_MECHANISM', 'The Developer found no way to do it.', [said])
        : holdFor('REQUIRES_DECISION', 'The Developer needs a decision.', [said]);
  return { changes: { ...onHold(hold), brief: null }, evidence };
}

/** Models fill in every marker that they were told of, with "none" where it does not apply. */
function escalationIn(reply: string): { marker: string | undefined; rest: string } | undefined {
  const found = [...reply.matchAll(ESCALATION)];
  return found
    .map(({ 0: heading, 1: marker, index }, at) => {
      const start = index + heading.length;
      const [firstLine = ''] = reply
        .slice(start, found[at + 1]?.index)
        .trim()
        .split('\n');
      return { marker, firstLine, rest: reply.slice(start).trim() };
    })
    .find(({ firstLine }) => !meansNothing(firstLine) && !NONE_AND_WHY.test(firstLine));
}

function afterQa(reply: string, { definition, unreadDiffParts }: TurnContext): TurnResult {
  const reading = readVerdict(reply, definition);
  if ('fault' in reading)
    return { changes: {}, evidence: { role: 'QA', kind: 'NO_VERDICT', text: reading.fault } };
  const { verdict } = reading;
  if (verdict.verdict === 'PASS' && unreadDiffParts?.length)
    return { changes: {}, evidence: { role: 'QA', kind: 'NO_VERDICT', text: passedUnseen(unreadDiffParts) } };
  const text = [verdict.verdict === 'PASS' ? 'Passed.' : 'Blocked.', ...verdict.findings].join('\n');
  return { changes: {}, evidence: { role: 'QA', kind: 'VERDICT', text, verdict } };
}

function passedUnseen(parts: readonly number[]): string {
  if (parts.includes(UNREADABLE_PART))
    return 'It says PASS, but the changes to one file are too long to be shown. Leave that file out of the chunk, or change it in smaller steps.';
  return `It says PASS, but did not read ${parts.length > 1 ? 'parts' : 'part'} ${listOf(parts.map(String), 20)} of the diff. Read all of it with read_diff.`;
}

function afterSynthesizer(reply: string, state: ChunkState): TurnResult {
  const { decision, text } = readAdvice(reply);
  const evidence: NewEvidence = { role: 'PROMPT_SYNTHESIZER', kind: 'ADVICE', text: `${decision}: ${text}` };
  if (decision === 'veto') {
    return {
      changes: onHold(holdFor('PROMPT_VETOED', 'The Prompt Synthesizer stopped its prompt.', [text])),
      evidence,
    };
  }
  const advice = decision === 'improve' ? text : null;
  return { changes: { brief: { ...(state.brief ?? briefFor('DEVELOP')), advice, vetted: true } }, evidence };
}

/** A sensitive prompt never passes on a reply that cannot be read. */
function readAdvice(reply: string): z.output<typeof adviceSchema> {
  try {
    return parseUserValue('The reply', replyValue(reply, Object.keys(adviceSchema.shape)), adviceSchema);
  } catch (error) {
    return { decision: 'veto', text: `Its reply cannot be read. ${messageOf(error)}` };
  }
}
