import { z } from 'zod';
import { parseUserValue } from '../config/user-file/parse-user-file';
import { messageOf } from '../errors';
import { excerpt } from '../runs/check-feedback';
import type { EndedTurn } from '../turns/outcome';
import { briefFor, onHold, type ChunkChanges, type ChunkState, type TurnPurpose } from './chunk-state';
import type { ChunkDefinition } from './definition';
import { handoff, type NewEvidence } from './evidence';
import { holdFor } from './holds';
import { soundsSensitive } from './matters';
import { replyValue } from './reply-value';
import { readVerdict } from './verdict';

const NOTES_KEPT = 8000;
const ESCALATION = /^[\s*#]*(DECISION NEEDED|DISAGREE|MISSING MECHANISM)\**:\**\s*([^]+)/m;

/** Another attempt may well go better. Any other failure needs a person. */
const PASSING_FAILURES = ['CRASHED', 'SILENT', 'STUCK'];

const adviceSchema = z.looseObject({
  decision: z.enum(['pass', 'improve', 'veto']),
  text: z.string().default(''),
});

export interface TurnContext {
  state: ChunkState;
  definition: ChunkDefinition;
  researchGating: boolean;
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
  const [, marker, rest = ''] = ESCALATION.exec(reply) ?? [];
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

function afterQa(reply: string, { definition }: TurnContext): TurnResult {
  const reading = readVerdict(reply, definition);
  if ('fault' in reading)
    return { changes: {}, evidence: { role: 'QA', kind: 'NO_VERDICT', text: reading.fault } };
  const { verdict } = reading;
  const text = [verdict.verdict === 'PASS' ? 'Passed.' : 'Blocked.', ...verdict.findings].join('\n');
  return { changes: {}, evidence: { role: 'QA', kind: 'VERDICT', text, verdict } };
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
    return parseUserValue('The reply', replyValue(reply), adviceSchema);
  } catch (error) {
    return { decision: 'veto', text: `Its reply cannot be read. ${messageOf(error)}` };
  }
}
