import { keptSigningKey } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { Redaction } from '../platform/redaction';
import { ServerConfig } from '../platform/server-config';

const NAME = 'receipt key';

/** All processes on one database sign with one key, so that one public key verifies every receipt. */
@Injectable()
export class SharedKey implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly redaction: Redaction,
  ) {}

  async onModuleInit(): Promise<void> {
    if (!this.config.sharesDatabase) return;
    await this.database.transaction(async () => {
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [NAME]);
      const shared = await this.read();
      const own = await keptSigningKey(this.config.dataFolder, shared);
      if (shared !== undefined) return;
      await this.database.query(
        'INSERT INTO shared_secrets VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET sealed = $2',
        [NAME, this.redaction.seal(own)],
      );
    });
  }

  private async read(): Promise<string | undefined> {
    const [row] = await this.database.query<{ sealed: string }>(
      'SELECT sealed FROM shared_secrets WHERE name = $1',
      [NAME],
    );
    try {
      return row && this.redaction.unseal(row.sealed);
    } catch {
      // It was sealed under an earlier token.
      return undefined;
    }
  }
}
