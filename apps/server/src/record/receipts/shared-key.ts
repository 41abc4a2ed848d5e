import { existsSync } from 'node:fs';
import { CountersignError } from '@countersign/core';
import { keptSigningKey, SEALING_KEY_FILE } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';

const RECEIPT_KEY = 'receipt key';
const SEALING_KEY = 'sealing key';

/**
 * All processes on one database use the keys of the first. So one public key verifies every receipt, and each
 * can open what another sealed, even with a key that came from a backup.
 */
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
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [RECEIPT_KEY]);
      await this.requireRestoredFirst();
      const { redaction } = this;
      const sealing = await this.read(SEALING_KEY, redaction.tokenKey);
      if (sealing !== undefined) redaction.sealingKey = Buffer.from(sealing, 'base64');
      else await this.write(SEALING_KEY, redaction.sealingKey.toString('base64'), redaction.tokenKey);

      const shared = await this.read(RECEIPT_KEY, redaction.sealingKey);
      const own = await keptSigningKey(this.config.dataFolder, shared);
      if (shared === undefined) await this.write(RECEIPT_KEY, own, redaction.sealingKey);
    });
  }

  private async requireRestoredFirst(): Promise<void> {
    if (existsSync(this.config.dataFolder.path(SEALING_KEY_FILE))) return;
    if ((await this.database.query('SELECT FROM pending_restores')).length === 0) return;
    throw new CountersignError(
      'CONFLICT',
      'This database was just restored, and its keys and checkpoints are in the data folder that it was restored into. Start Countersign on that folder first.',
    );
  }

  private async write(name: string, secret: string, key: Buffer): Promise<void> {
    await this.database.query(
      'INSERT INTO shared_secrets VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET sealed = $2',
      [name, this.redaction.seal(secret, key)],
    );
  }

  private async read(name: string, key: Buffer): Promise<string | undefined> {
    const [row] = await this.database.query<{ sealed: string }>(
      'SELECT sealed FROM shared_secrets WHERE name = $1',
      [name],
    );
    try {
      return row && this.redaction.unseal(row.sealed, key);
    } catch {
      // It was sealed under an earlier token.
      return undefined;
    }
  }
}
