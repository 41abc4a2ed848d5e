import { messageOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import pino, { type Logger } from 'pino';
import { Redaction } from './redaction';
import { ServerConfig } from './server-config';

/** JSON lines in the data folder. Faults also get one line on the terminal. */
@Injectable()
export class Log {
  readonly file: string;
  private readonly logger: Logger;

  constructor(
    config: ServerConfig,
    private readonly redaction: Redaction,
  ) {
    this.file = config.dataFolder.path('logs', 'server.jsonl');
    const destination = pino.destination({ dest: this.file, mkdir: true, sync: true });
    // A full disk must not take the server down with its log.
    destination.on('error', (error) =>
      process.stderr.write(`Cannot write ${this.file}: ${messageOf(error)}\n`),
    );
    this.logger = pino({ hooks: { streamWrite: (line) => redaction.redactor.redact(line) } }, destination);
  }

  info(message: string, fields: Record<string, unknown> = {}): void {
    this.logger.info(fields, message);
  }

  error(message: string, error: unknown, fields: Record<string, unknown> = {}): void {
    this.logger.error({ ...fields, err: error }, message);
    process.stderr.write(this.redaction.text(`${message}: ${messageOf(error)}\n`));
  }
}
