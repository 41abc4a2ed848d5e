import { CountersignError } from '@countersign/core';
import { randomUUID } from 'node:crypto';
import type pg from 'pg';

export function connectionName(processId: string): string {
  return `countersign ${processId}`;
}

/**
 * One start of one process, and the fence around it. Every connection carries its name, so that others can end
 * them, and a new one is refused once it has been expelled. So a process that was taken for dead cannot write.
 */
export class ProcessIdentity {
  readonly id = randomUUID();
  /** The database's URL for this process. */
  readonly databaseUrl: string;
  /** False while the table of processes may still be missing. */
  hasJoined = false;

  constructor(databaseUrl: string) {
    const name = `application_name=${encodeURIComponent(connectionName(this.id))}`;
    this.databaseUrl = `${databaseUrl}${databaseUrl.includes('?') ? '&' : '?'}${name}`;
  }

  /** For a pool's `onConnect`. */
  readonly admit = async (client: pg.ClientBase): Promise<void> => {
    if (!this.hasJoined) return;
    const { rowCount } = await client.query('SELECT FROM processes WHERE id = $1 AND NOT expelled', [
      this.id,
    ]);
    if (rowCount === 0) {
      throw new CountersignError('UNAVAILABLE', 'This process was taken for dead, and is ending. Try again.');
    }
  };
}
