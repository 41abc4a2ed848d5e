import { messageOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import pino, { type Logger } from 'pino';
import { idsIn } from './database/find-by-prefix';
import { LogFile } from './log-file';
import { Redaction } from './redaction';
import { ServerConfig } from './server-config';

/** JSON lines in the data folder. Faults also get one line on the terminal. */
@Injectable()
export class Log {
  readonly file: string;
  private readonly destination: LogFile;
  private readonly logger: Logger;

  constructor(
    config: ServerConfig,
    private readonly redaction: Redaction,
  ) {
    this.file = config.dataFolder.path('logs', 'server.jsonl');
    this.destination = new LogFile(this.file);
    this.logger = pino(
      { hooks: { streamWrite: (line) => redaction.redactor.redact(line) } },
      this.destination,
    );
  }

  info(message: string, fields: Record<string, unknown> = {}): void {
    this.logger.info(fields, message);
  }

  error(message: string, error: unknown, fields: Record<string, unknown> = {}): void {
    this.logger.error({ ...fields, err: error }, message);
    process.stderr.write(this.redaction.text(`${message}: ${messageOf(error)}\n`));
  }

  /** Drops every line that names one of the ids, and then what was printed of those. */
  forget(ids: ReadonlySet<string>): void {
    const dropped = this.destination.dropLines((line) => idsIn(line).some((id) => ids.has(id))).join('\n');
    const isQuoted = (text: string): boolean =>
      text !== '' && dropped.includes(JSON.stringify(text).slice(1, -1));
    if (dropped !== '')
      this.destination.dropLines((line) => !line.startsWith('{') && isQuoted(line.replace(/^.*?: /, '')));
  }
}
