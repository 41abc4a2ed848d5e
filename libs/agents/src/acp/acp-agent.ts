import { CountersignError, formatDuration } from '@countersign/core';
import type { Agent, Offers, Tuning, TurnHost, TurnOutcome, TurnRequest } from '../agent';
import { attachmentsSoFar } from '../attachments';
import { AcpConnection } from './acp-connection';
import type { ProcessOptions } from './acp-process';
import { type AcpState, stateOf } from './acp-state';
import { AcpTurn, type TurnEnd, type TurnLimits } from './acp-turn';
import { crash, type Failure, notStarted, refusal } from './failures';
import type { Parking } from './parking';

const WAITS_IN_MINUTES = {
  // Together they outlast the five hours after which a subscription's limit is commonly lifted.
  limit: [1, 5, 15, 60, 120, 120],
  // The agent has tried again by itself before it says so.
  outage: [0.25, 1, 2, 5, 10, 15],
};
const OFFERS_WITHIN_MS = 60_000;

export type AcpAgentOptions = ProcessOptions & TurnLimits & { tuning: Tuning };

/** A program that speaks the Agent Client Protocol, and brings its own model and tools. */
export class AcpAgent implements Agent {
  constructor(
    private readonly options: AcpAgentOptions,
    private readonly parking: Parking,
  ) {}

  async takeTurn(turn: TurnRequest, host: TurnHost): Promise<TurnOutcome> {
    const state = stateOf(turn);
    let end = await this.follow(turn, host, state);
    if (end.outcome === 'failed' && end.remedy === 'shorten' && !state.turn.shortened) {
      host.emit({ type: 'notice', text: `${end.message} It starts again from a recap.` });
      state.sessionId = null;
      state.turn.shortened = true;
      end = await this.follow(turn, host, state);
    }
    state.hasAnswered ||= end.outcome === 'replied';
    const outcome = end.outcome === 'failed' ? waitOut(end, state, host) : end;
    await host.saveState(state);
    return outcome.outcome === 'asking' ? { outcome: 'waiting' } : outcome;
  }

  /** Opens a session and sends no prompt. */
  async offers(directory: string, host: Pick<TurnHost, 'sandbox'>): Promise<Offers> {
    const connection = await AcpConnection.start(this.options, directory, host, null, []);
    try {
      connection.open(directory, null, null, this.options.tuning);
      const event = await connection.events.take(OFFERS_WITHIN_MS);
      if (event?.type === 'opened') return event.offers;
      const { message, nextAction } =
        event?.type === 'refused'
          ? refusal(this.options, event.error)
          : crash(
              this.options,
              event?.type === 'exited' ? event.how : 'fell silent',
              connection.process.complaints,
              false,
            );
      throw new CountersignError('UNAVAILABLE', `${message} ${nextAction}`);
    } finally {
      await connection.close();
    }
  }

  private async follow(turn: TurnRequest, host: TurnHost, state: AcpState): Promise<TurnEnd> {
    const parked = await this.parking.pickUp(turn.turnId, state.turn.parked, turn.directory);
    // A process gets its files as it starts.
    const hasAllFiles = parked?.files.all.length === attachmentsSoFar(turn).length;
    if (!hasAllFiles) await parked?.close();
    const connection = hasAllFiles ? parked : await this.connect(turn, host, state);
    if (!(connection instanceof AcpConnection)) return connection;

    let end: TurnEnd | undefined;
    try {
      end = await new AcpTurn(this.options, connection, turn, host, state).follow();
      return end;
    } finally {
      // A scratch checkout is thrown away while the turn waits.
      const parks = end?.outcome === 'asking' && turn.access === 'write';
      state.turn.parked = parks ? connection.id : null;
      await (parks ? this.parking.park(turn.turnId, connection, turn.directory) : connection.close());
    }
  }

  private async connect(
    turn: TurnRequest,
    host: TurnHost,
    state: AcpState,
  ): Promise<AcpConnection | Failure> {
    try {
      const mcp = await host.mcpServer();
      const connection = await AcpConnection.start(
        this.options,
        turn.directory,
        host,
        mcp,
        attachmentsSoFar(turn),
      );
      const { notice } = connection.process.protections;
      if (notice && state.sessionId === null) host.emit({ type: 'notice', text: notice });
      connection.open(turn.directory, mcp, state.sessionId, this.options.tuning);
      return connection;
    } catch (error) {
      if (error instanceof CountersignError) return notStarted(this.options, error.message);
      throw error;
    }
  }
}

function waitOut({ remedy, ...failure }: Failure, { turn }: AcpState, host: TurnHost): TurnOutcome {
  const minutes =
    remedy === 'limit' || remedy === 'outage' ? WAITS_IN_MINUTES[remedy][turn.rateLimits++] : undefined;
  if (minutes === undefined) return failure;
  const waitMs = minutes * 60_000;
  const text = `${failure.message}\nIts work is kept. Unless another agent can take over, it is tried again in ${formatDuration(waitMs)}.`;
  host.emit({ type: 'notice', text });
  return { outcome: 'waiting', until: new Date(Date.now() + waitMs), cause: failure.message };
}
