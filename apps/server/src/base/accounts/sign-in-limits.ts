import { CountersignError, plural } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { digest } from '../../platform/digest';

const WINDOW = '15 minutes';

/** Failures within the window. The first is far below the last, so that one address cannot lock a person out. */
const MOST = { nameFromAddress: 5, address: 30, name: 50 };

export class TooManyAttempts extends CountersignError {
  constructor(readonly retryAfterSeconds: number) {
    const wait = plural(Math.ceil(retryAfterSeconds / 60), 'minute');
    super('LIMIT', `Too many wrong passwords. Try again in ${wait}, or ask an admin for a new link.`);
  }
}

/** The counts are in PostgreSQL, so every server shares them and a restart keeps them. */
@Injectable()
export class SignInLimits {
  constructor(private readonly database: Database) {}

  /**
   * Counts the attempt first and forgives it on success, so that guesses sent at once cannot outrun the count.
   * `source` is the client's address, or whatever else tells guessers apart.
   */
  async attempt(name: string, source: string, guess: () => Promise<boolean>): Promise<boolean> {
    // Digests, because people type their password as their name.
    const [pairKey, addressKey, nameKey] = [digest(name, source), digest(null, source), digest(name, null)];
    await this.database.query(
      `DELETE FROM sign_in_attempts WHERE key IN
         (SELECT key FROM sign_in_attempts WHERE ends_at <= now() FOR UPDATE SKIP LOCKED)`,
    );
    await this.count(addressKey, MOST.address);
    await this.count(pairKey, MOST.nameFromAddress);
    await this.count(nameKey, MOST.name);
    if (!(await guess())) return false;
    await this.database.query('DELETE FROM sign_in_attempts WHERE key = $1', [pairKey]);
    for (const key of [addressKey, nameKey])
      await this.database.query('UPDATE sign_in_attempts SET count = count - 1 WHERE key = $1', [key]);
    return true;
  }

  private async count(key: string, most: number): Promise<void> {
    const [row] = await this.database.query<{ count: number; seconds: number }>(
      `INSERT INTO sign_in_attempts AS a VALUES ($1, 1, now() + $2::interval)
       ON CONFLICT (key) DO UPDATE SET count = a.count + 1
       RETURNING count, greatest(1, ceil(extract(epoch FROM ends_at - now())))::integer AS seconds`,
      [key, WINDOW],
    );
    if (row && row.count > most) throw new TooManyAttempts(row.seconds);
  }
}
