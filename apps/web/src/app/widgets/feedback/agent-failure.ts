import type { AgentAtWorkFragment } from './feedback.generated';

export interface AgentFailure {
  message: string;
  nextAction: string;
}

/** Whoever handed work to the agent waits at the gate or in the inbox, not on the Agent tab. */
export function agentFailureOf({ followUp: { turn } }: AgentAtWorkFragment): AgentFailure | undefined {
  if (turn?.status !== 'FAILED' || !turn.failure) return undefined;
  return {
    message: `The last turn of ${turn.agent} failed. ${turn.failure.message}`,
    nextAction: turn.failure.nextAction,
  };
}
