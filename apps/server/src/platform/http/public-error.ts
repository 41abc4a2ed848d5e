import { CountersignError, messageOf } from '@countersign/core';
import { isDiskFull } from '@countersign/workspace';
import { HttpException, Injectable } from '@nestjs/common';
import { isDatabaseAway } from '../database/outage';
import { Log } from '../log';
import { Redaction } from '../redaction';
import { ServerConfig } from '../server-config';

/** Turns whatever was thrown into an error that is fit for a client. Faults are logged on the way. */
@Injectable()
export class PublicErrors {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly log: Log,
  ) {}

  /** `request` says in the log what was asked for. */
  from(error: unknown, request?: string): CountersignError {
    const isKnown = error instanceof CountersignError && error.code !== 'INTERNAL';
    const { code, message } = isKnown ? error : this.classify(error, request);
    return new CountersignError(code, this.redaction.text(message));
  }

  private classify(error: unknown, request: string | undefined): CountersignError {
    const status = statusOf(error);
    if (status === 413) {
      const message = `The request body is over the limit of ${this.config.limits.requestBytes} bytes. Send less at a time, or raise limits.requestBytes in config.yml.`;
      return new CountersignError('LIMIT', message);
    }
    if (status === 404)
      return new CountersignError('NOT_FOUND', 'Nothing is served here. Check the address.');
    if (status < 500) {
      return new CountersignError('BAD_INPUT', `${messageOf(error)}. Correct the request and send it again.`);
    }
    this.log.error('A request failed', error, { request });
    if (isDatabaseAway(error)) {
      return new CountersignError(
        'UNAVAILABLE',
        'PostgreSQL does not answer. Try again, or run `countersign doctor`.',
      );
    }
    if (isDiskFull(error)) {
      return new CountersignError(
        'UNAVAILABLE',
        'A disk of the server or its database is full. Free some space, as with `countersign clean`, and try again.',
      );
    }
    return new CountersignError(
      'INTERNAL',
      `${messageOf(error)}. Try again; the details are in ${this.log.file}.`,
    );
  }
}

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  const hasStatus = error instanceof Error && 'statusCode' in error;
  return hasStatus && typeof error.statusCode === 'number' ? error.statusCode : 500;
}
