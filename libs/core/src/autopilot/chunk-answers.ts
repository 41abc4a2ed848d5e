import { briefFor, onHold, type ChunkChanges, type ChunkState } from './chunk-state';
import { holdFor, type ChunkAnswer, type HoldReason } from './holds';

/** A retry of these repeats the step that failed. Of any other, it goes to the Developer. */
const NOT_THE_DEVELOPERS: readonly HoldReason[] = ['NO_VERDICT', 'CHECKS_CANNOT_RUN', 'FAULT'];

export interface AnswerFacts {
  answer: ChunkAnswer;
  comment: string | null;
  /** Null unless it has an open session. */
  sessionShortId: string | null;
  maxAttempts: number;
}

/** How a person's answer changes a blocked chunk. */
export function afterAnswer(state: ChunkState, facts: AnswerFacts): ChunkChanges {
  const { answer, comment, sessionShortId } = facts;
  if (answer === 'skip' || answer === 'split') return { status: 'CANCELLED', hold: null, brief: null };

  const isGuiding = comment !== null && (answer === 'guide' || answer === 'retry' || answer === 'fix');
  const released = { hold: null, guidance: isGuiding ? [...state.guidance, comment] : state.guidance };
  if (sessionShortId === null) return { ...released, status: 'BACKLOG', brief: null };

  switch (answer) {
    case 'take over':
      return onHold(
        holdFor('TAKEN_OVER', 'You have taken it over.', [
          `Work in its session with \`countersign exec --session ${sessionShortId} -- COMMAND\`.`,
          'Then hand it back: the checks and QA judge your work like any other.',
        ]),
      );
    case 'hand back':
      return { ...released, status: 'DEVELOPING', brief: null };
    case 'retry':
      return state.hold && NOT_THE_DEVELOPERS.includes(state.hold.reason) && state.brief === null
        ? { ...released, status: 'IN_QA' }
        : { ...released, ...backToDeveloper(state, facts) };
    case 'guide':
    case 'fix':
      return { ...released, ...backToDeveloper(state, facts) };
    case 'accept':
    case 'out of scope':
    case 'register':
    case 'register as blocking':
      return { ...released, status: 'IN_QA' };
  }
}

function backToDeveloper(
  { attempts, attemptLimit, brief, hold }: ChunkState,
  facts: AnswerFacts,
): ChunkChanges {
  const feedback = hold && hold.reason !== 'TAKEN_OVER' ? (hold.details ?? hold.summary) : null;
  return {
    status: 'DEVELOPING',
    attemptLimit: attempts < attemptLimit ? attemptLimit : attempts + facts.maxAttempts,
    brief: { ...(brief ?? briefFor('FIX', feedback)), vetted: true },
  };
}

export interface ChunkDecision {
  answer: ChunkAnswer;
  comment: string | null;
}

/** Text that is no option is guidance. */
export function decisionIn(question: {
  options: readonly string[];
  answer: string | null;
  comment: string | null;
}): ChunkDecision {
  const { options, answer, comment } = question;
  if (answer !== null && options.includes(answer)) return { answer: answer as ChunkAnswer, comment };
  return { answer: 'guide', comment: [answer, comment].filter(Boolean).join('\n') };
}
