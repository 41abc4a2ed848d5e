interface Failure {
  kind: string;
  message: string;
  nextAction: string;
}

export type EndedTurn =
  | { state: 'REPLIED'; reply: string }
  /** `problem`: what went wrong and what to do about it, for a person. */
  | { state: 'FAILED'; failure: Failure; problem: string }
  | { state: 'CANCELLED' };

export type TurnOutcome = EndedTurn | { state: 'UNDER_WAY' };

/** What a turn means to whoever waits for it. A turn that is paused or waits for a person is still under way. */
export function outcomeOfTurn(turn: {
  endedAt: Date | null;
  reply: string | null;
  failure: Failure | null;
}): TurnOutcome {
  const { endedAt, reply, failure } = turn;
  if (endedAt === null) return { state: 'UNDER_WAY' };
  if (reply !== null) return { state: 'REPLIED', reply };
  if (failure === null) return { state: 'CANCELLED' };
  return { state: 'FAILED', failure, problem: `${failure.message} ${failure.nextAction}` };
}
