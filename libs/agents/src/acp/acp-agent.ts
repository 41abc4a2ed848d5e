import { CountersignError, formatDuration } from '@countersign/core';
import type { Agent, TurnHost, TurnOutcome, TurnRequest } from '../agent';
import { AcpConnection } from './acp-connection';
import type { ProcessOptions } from './acp-process';
import { type AcpState, stateOf } from './acp-state';
import { AcpTurn, type TurnEnd, type TurnLimits } from './acp-turn';
import { type Failure, notStarted } from './failures';
import type { Parking } from './parking';

/** Together they outlast the five hours after which a subscription's limit is commonly lifted. */
const RATE_LIMIT_WAITS_MS = [1, 5, 15, 60, 120, 120].map((minutes) => minutes * 60_000);

export type AcpAgentOptions = ProcessOptions & TurnLimits;

/** A program that speaks the Agent Client Protocol, and brings its own model and tools. */
export class AcpAgent implements Agent {
  constructor(
    private readonly options: AcpAgentOptions,
    private readonly parking: Parking,
  ) {}

  async takeTurn(turn: TurnRequest, host: TurnHost): Promise<TurnOutcome> {
    const state = stateOf(turn);
    const parked = await this.parking.pickUp(turn.turnId, state.turn.parked, turn.directory);
    const connection = parked ?? (await this.connect(turn, host, state));
    if (!(connection instanceof AcpConnection)) return connection;

    let end: TurnEnd | undefined;
    try {
      end = await new AcpTurn(this.options, connection, turn, host, state).follow();
    } finally {
      // A scratch checkout is thrown away while the turn waits.
      const parks = end?.outcome === 'asking' && turn.access === 'write';
      state.turn.parked = parks ? connection.id : null;
      await (parks ? this.parking.park(turn.turnId, connection, turn.directory) : connection.close());
    }
    const outcome = end.outcome === 'failed' ? waitOutLimit(end, state, host) : end;
    await host.saveState(state);
    return outcome.outcome === 'asking' ? { outcome: 'waiting' } : outcome;
  }

  private async connect(
    turn: TurnRequest,
    host: TurnHost,
    state: AcpState,
  ): Promise<AcpConnection | Failure> {
    try {
      const mcp = await host.mcpServer();
      const connection = await AcpConnection.start(this.options, turn.directory, host, mcp);
      const { notice } = connection.process.protections;
      if (notice && state.sessionId === null) host.emit({ type: 'notice', text: notice });
      connection.open(turn.directory, mcp, state.sessionId);
      return connection;
    } catch (error) {
      if (error instanceof CountersignError) return notStarted(this.options, error.message);
      throw error;
    }
  }
}

function waitOutLimit(failure: Failure, { turn }: AcpState, host: TurnHost): TurnOutcome {
  const waitMs = failure.kind === 'RATE_LIMITED' ? RATE_LIMIT_WAITS_MS[turn.rateLimits++] : undefined;
  if (waitMs === undefined) return failure;
  const text = `${failure.message}\nIts work is kept. Unless another agent can take over, it is tried again in ${formatDuration(waitMs)}.`;
  host.emit({ type: 'notice', text });
  return { outcome: 'waiting', until: new Date(Date.now() + waitMs) };
}
