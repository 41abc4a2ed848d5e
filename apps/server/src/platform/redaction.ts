import { AsyncLocalStorage } from 'node:async_hooks';
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { Redactor, secretsInEnvironment, type Settings, storableJson, storableText } from '@countersign/core';
import { SEALING_KEY_FILE } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ServerConfig } from './server-config';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Makes text fit to store or send: secrets masked, and nothing left that PostgreSQL refuses. */
@Injectable()
export class Redaction {
  private readonly atStart: Redactor;
  private readonly ofProject = new AsyncLocalStorage<Redactor>();
  private latest: { settings: Settings; redactor: Redactor } | undefined;
  /** What seals text. A process that joins others takes theirs. */
  sealingKey: Buffer;
  /** Every process on the database has this one. */
  readonly tokenKey: Buffer;

  constructor(private readonly config: ServerConfig) {
    this.atStart = new Redactor([config.token, config.databaseUrl, ...secretsInEnvironment(process.env)]);
    this.tokenKey = Buffer.from(hkdfSync('sha256', config.token, '', 'countersign sealed text', 32));
    const restoredKey = config.dataFolder.path(SEALING_KEY_FILE);
    this.sealingKey = existsSync(restoredKey) ? readFileSync(restoredKey) : this.tokenKey;
  }

  /** Within a project's work, that project's. */
  get redactor(): Redactor {
    return this.ofProject.getStore() ?? this.ofServer;
  }

  within<T>(redactor: Redactor, work: () => T): T {
    return this.ofProject.run(redactor, work);
  }

  /** It also knows the keys that the settings name, however harmless their variables sound. */
  get ofServer(): Redactor {
    const { settings } = this.config;
    if (this.latest?.settings !== settings) {
      const keys = this.config.hiddenVariables.flatMap((name) =>
        secretsInEnvironment({ API_KEY: process.env[name] }),
      );
      this.latest = { settings, redactor: this.atStart.withSecrets(keys) };
    }
    return this.latest.redactor;
  }

  text(text: string): string {
    return storableText(this.redactor.redact(text));
  }

  /** Blank text counts as none. */
  optionalText(text: string | null | undefined): string | null {
    return text?.trim() ? this.text(text) : null;
  }

  json<T>(value: T): T {
    return storableJson(this.redactor.redactJson(value));
  }

  /** Tells whether a secret has changed. With the database alone, no guess can be tried against it. */
  digestOfSecret(text: string): string {
    return createHmac('sha256', this.sealingKey).update(text).digest('hex');
  }

  /** For text that a job needs exactly, such as a command. The database alone cannot open it. */
  seal(text: string, key = this.sealingKey): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce);
    const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  unseal(sealed: string, key = this.sealingKey): string {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }
}
