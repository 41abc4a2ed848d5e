import { statSync } from 'node:fs';
import type { AcpConnection } from './acp-connection';

const LONGEST_STAY_MS = 30 * 60_000;
const PLACES = 8;

interface Parked {
  connection: AcpConnection;
  folder: string;
  timer: NodeJS.Timeout;
}

/** Keeps agents alive while a person is being asked. It is a cache: a turn goes on without it. */
export class Parking {
  private readonly byTurn = new Map<string, Parked>();

  async park(turnId: string, connection: AcpConnection, directory: string): Promise<void> {
    const timer = setTimeout(() => void this.release(turnId), LONGEST_STAY_MS).unref();
    this.byTurn.set(turnId, { connection, folder: identityOf(directory), timer });
    const [oldest] = this.byTurn.keys();
    if (oldest && this.byTurn.size > PLACES) await this.release(oldest);
  }

  /** Null when it has died, another worker has had the turn since, or its folder was built anew. */
  async pickUp(
    turnId: string,
    connectionId: string | null,
    directory: string,
  ): Promise<AcpConnection | null> {
    const parked = this.remove(turnId);
    if (!parked) return null;
    const { connection, folder } = parked;
    if (connection.isAlive && connection.id === connectionId && folder === identityOf(directory))
      return connection;
    await connection.close();
    return null;
  }

  async release(turnId: string): Promise<void> {
    await this.remove(turnId)?.connection.close();
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.byTurn.keys()].map((turnId) => this.release(turnId)));
  }

  private remove(turnId: string): Parked | undefined {
    const parked = this.byTurn.get(turnId);
    clearTimeout(parked?.timer);
    this.byTurn.delete(turnId);
    return parked;
  }
}

function identityOf(directory: string): string {
  const stats = statSync(directory, { throwIfNoEntry: false });
  return `${stats?.ino ?? ''} ${stats?.birthtimeMs ?? ''}`;
}
