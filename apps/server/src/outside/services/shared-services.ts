import { hostname } from 'node:os';
import { CountersignError, ServiceLog, type LogTail } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { sessionAggregate } from '../../base/sessions/sessions.service';
import { Invalidations } from '../../platform/live/invalidations';
import { Peers, type Topic } from '../../platform/team/peers';
import { isAlive, type ServiceProcess, type ServiceState } from './service-process';
import type { ServiceInput } from './service.model';

export interface ServiceReport extends ServiceInput {
  state: ServiceState;
  error: string | null;
  port: number;
  host: string;
  changedAt: number;
}

const SERVICES: Topic<ServiceReport> = { name: 'service' };
const LOGS: Topic<LogTail & { host: string; port: number }> = { name: 'service-log' };
const STOP_WITHIN_MS = 30_000;

export function reportOf({ sessionId, name }: ServiceInput, process: ServiceProcess): ServiceReport {
  const { state, error, port, changedAt } = process;
  return { sessionId, name, state, error, port, changedAt, host: hostname() };
}

/** The services of other processes. An agent's action starts one on whichever worker takes it. */
@Injectable()
export class SharedServices {
  constructor(
    private readonly peers: Peers,
    private readonly invalidations: Invalidations,
  ) {}

  onStopRequest(stop: (service: ServiceInput) => Promise<void>): void {
    this.peers.listen(SERVICES, (key) => stop(JSON.parse(key) as ServiceInput));
  }

  report(report: ServiceReport): Promise<void> {
    return this.peers.report(SERVICES, keyOf(report), report);
  }

  reportLog(report: ServiceReport, log: ServiceLog): Promise<void> {
    return this.peers.report(LOGS, keyOf(report), { ...log.tail(), host: report.host, port: report.port });
  }

  async withdraw(service: ServiceInput): Promise<void> {
    await this.peers.report(SERVICES, keyOf(service), null);
    await this.peers.report(LOGS, keyOf(service), null);
  }

  /** By default, of every service. */
  elsewhere(service?: ServiceInput): Promise<ServiceReport[]> {
    return this.peers.reports(SERVICES, service && keyOf(service));
  }

  async logOf(report: ServiceReport): Promise<ServiceLog> {
    const tails = await this.peers.reports(LOGS, keyOf(report));
    return new ServiceLog(tails.find(({ host, port }) => host === report.host && port === report.port));
  }

  async stopElsewhere(service: ServiceInput): Promise<void> {
    const stopped = async (): Promise<true | null> =>
      (await this.elsewhere(service)).some(isAlive) ? null : true;
    if (await stopped()) return;
    await this.peers.tell(SERVICES, keyOf(service));
    const deadline = AbortSignal.timeout(STOP_WITHIN_MS);
    await this.invalidations
      .until(sessionAggregate(service.sessionId), stopped, deadline)
      .catch(async (error: unknown) => {
        if (!deadline.aborted) throw error;
        if (await stopped()) return;
        const message = `The process that runs ${service.name} has not stopped it. See \`countersign status\`, and try again.`;
        throw new CountersignError('UNAVAILABLE', message);
      });
  }
}

function keyOf({ sessionId, name }: ServiceInput): string {
  return JSON.stringify({ sessionId, name });
}
