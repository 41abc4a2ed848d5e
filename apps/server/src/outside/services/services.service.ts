import { hostname } from 'node:os';
import {
  CountersignError,
  hasEnded,
  previewUrl,
  ServiceLog,
  statusInWords,
  truncate,
  type ProjectConfig,
} from '@countersign/core';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import type { OutputPage } from '../../change/validations/validation.model';
import { eventOf } from '../../platform/journal/events';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { LOOPBACK, ServiceCommands } from './service-commands';
import { isAlive, ServiceProcess } from './service-process';
import type { ServiceInput, ServiceModel } from './service.model';
import { reportOf, SharedServices, type ServiceReport } from './shared-services';

const LOG_DELAY_MS = 200;

type Definition = ProjectConfig['services'][number];

interface Entry extends ServiceInput {
  log: ServiceLog;
  process: ServiceProcess;
}

/** A service is a process of this server and ends with it, so memory holds it and the journal its history. */
@Injectable()
export class ServicesService implements OnModuleInit, OnModuleDestroy {
  private readonly entries = new Set<Entry>();
  private readonly bySession = new KeyedMutex();
  private readonly unannounced = new Set<ServiceLog>();

  constructor(
    private readonly invalidations: Invalidations,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly commands: ServiceCommands,
    private readonly shared: SharedServices,
  ) {}

  onModuleInit(): void {
    this.shared.onStopRequest((service) => this.stopHere(service));
    // Not through the journal: another process may be the one that ends the session.
    this.invalidations.events.on('invalidate', ({ kind, id }) => {
      if (kind !== 'session' || ![...this.entries].some(({ sessionId }) => sessionId === id)) return;
      this.forgetIfEnded(id).catch((cause: unknown) =>
        this.log.error('A service could not be stopped', cause),
      );
    });
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([...this.entries].map(({ process }) => process.stop()));
  }

  /** Of all sessions and processes: those that run, and those whose last life failed. */
  async all(): Promise<ServiceReport[]> {
    const own = [...this.entries].map((entry) => reportOf(entry, entry.process));
    const byService = Map.groupBy(
      [...own, ...(await this.shared.elsewhere())],
      ({ sessionId, name }) => `${sessionId} ${name}`,
    );
    return [...byService.values()]
      .flatMap((reports) => foremost(reports) ?? [])
      .filter(({ state }) => state !== 'STOPPED');
  }

  /** The name of one that this process runs in the session's workspace. */
  runningIn(id: string): string | undefined {
    return [...this.entries].find(({ sessionId, process }) => sessionId === id && process.isAlive)?.name;
  }

  async list(session: SessionEntity, signedInAt = LOOPBACK): Promise<ServiceModel[]> {
    const models = (await this.definitions(session)).map(async ({ name, command }) => {
      const { report } = await this.shown({ sessionId: session.id, name });
      const opensHere = report?.state === 'READY' && report.host === hostname();
      return {
        name,
        command: this.redaction.text(command),
        state: report?.state ?? 'STOPPED',
        error: report?.error ?? null,
        port: report && isAlive(report) ? report.port : null,
        previewUrl: opensHere ? previewUrl(report.port, signedInAt) : null,
      };
    });
    return Promise.all(models);
  }

  async output(input: ServiceInput, offset: number): Promise<OutputPage> {
    const session = await this.sessions.get(input.sessionId);
    const { name } = await this.definition(session, input.name);
    const { report, ownLog } = await this.shown({ sessionId: session.id, name });
    return (ownLog ?? (report ? await this.shared.logOf(report) : new ServiceLog())).from(offset);
  }

  /** Resolves once it is ready. One that runs already is kept, unless `restartIf` says otherwise. */
  async start(
    input: ServiceInput,
    restartIf?: (process: ServiceProcess) => boolean,
  ): Promise<ServiceProcess> {
    const { id } = await this.sessions.get(input.sessionId);
    const { process, log, name } = await this.bySession.run(id, async () => {
      const session = await this.sessions.get(id);
      requireOpen(session);
      const definition = await this.definition(session, input.name);
      const known = this.find(id, definition.name);
      if (known?.process.isAlive && !restartIf?.(known.process)) return known;
      await known?.process.stop();
      return this.launch(session, definition, known);
    });
    await process.settled;
    if (process.state === 'READY') return process;
    const why = process.error ?? 'It was stopped.';
    throw new CountersignError('UNAVAILABLE', `${name} did not start. ${why}\n${log.lastLines(20)}`.trim());
  }

  async restart(input: ServiceInput): Promise<ServiceProcess> {
    await this.stop(input);
    return this.start(input, () => true);
  }

  /** In every process. */
  async stop({ sessionId, name }: ServiceInput): Promise<void> {
    const session = await this.sessions.get(sessionId);
    const service = { sessionId: session.id, name };
    if (!(await this.shown(service)).report) await this.definition(session, name);
    await this.stopHere(service);
    await this.shared.stopElsewhere(service);
  }

  private stopHere({ sessionId, name }: ServiceInput): Promise<void> {
    return this.bySession.run(sessionId, async () => this.find(sessionId, name)?.process.stop());
  }

  /** The life to show, when several processes have run the service. */
  private async shown(service: ServiceInput): Promise<{ report?: ServiceReport; ownLog?: ServiceLog }> {
    const others = await this.shared.elsewhere(service);
    const entry = this.find(service.sessionId, service.name);
    const own = entry && reportOf(entry, entry.process);
    const report = foremost(own ? [own, ...others] : others);
    return { report, ownLog: report === own ? entry?.log : undefined };
  }

  private async launch(session: SessionEntity, definition: Definition, previous?: Entry): Promise<Entry> {
    const { id: sessionId, tree } = session;
    const { name, ready, readyWithinMs } = definition;
    const log = previous?.log ?? new ServiceLog();
    const port = await this.commands.portFor(sessionId, name);
    const command = await this.commands.prepare(await this.projects.get(session.projectId), sessionId, {
      command: definition.command,
      port,
      onOutput: (_, text) => {
        log.write(text);
        this.announceOutput({ sessionId, name }, log);
      },
    });
    const onChange = (changed: ServiceProcess): Promise<void> => this.record({ sessionId, name }, changed);
    const process = new ServiceProcess({ command, port, ready, readyWithinMs, tree, onChange });
    const entry = { sessionId, name, log, process };
    if (previous) this.entries.delete(previous);
    this.entries.add(entry);
    await onChange(process);
    return entry;
  }

  private async forgetIfEnded(sessionId: string): Promise<void> {
    if (!hasEnded((await this.sessions.get(sessionId)).status)) return;
    await this.bySession.run(sessionId, async () => {
      for (const entry of this.entries) {
        if (entry.sessionId !== sessionId) continue;
        await entry.process.stop();
        this.entries.delete(entry);
        await this.shared.withdraw(entry);
      }
    });
  }

  private async record({ sessionId, name }: ServiceInput, process: ServiceProcess): Promise<void> {
    const report = reportOf({ sessionId, name }, process);
    const { state, port, error } = report;
    await this.shared.report(report);
    const summary = `Service ${name}: ${statusInWords(state)}. ${error ?? ''}`.trim();
    await this.sessions
      .record(sessionId, { type: eventOf('service', state), summary, data: { name, port } })
      .catch((cause: unknown) => this.log.error('A service’s state could not be recorded', cause));
  }

  private announceOutput({ sessionId: id, name }: ServiceInput, log: ServiceLog): void {
    if (this.unannounced.has(log)) return;
    this.unannounced.add(log);
    const announce = async (): Promise<void> => {
      this.unannounced.delete(log);
      const entry = this.find(id, name);
      if (entry) await this.shared.reportLog(reportOf(entry, entry.process), log);
      await this.invalidations.publish({ kind: 'service', id, version: Date.now() });
    };
    // A lost event costs nothing: the next one brings all that was missed.
    setTimeout(() => void announce().catch(() => undefined), LOG_DELAY_MS).unref();
  }

  private find(sessionId: string, name: string): Entry | undefined {
    return [...this.entries].find((entry) => entry.sessionId === sessionId && entry.name === name);
  }

  private async definitions(session: SessionEntity): Promise<Definition[]> {
    return (await this.rules.inForce(await this.projects.get(session.projectId), session)).config.services;
  }

  private async definition(session: SessionEntity, name: string): Promise<Definition> {
    const all = await this.definitions(session);
    const definition = all.find((one) => one.name === name);
    if (definition) return definition;
    const next =
      all.length > 0
        ? `Use one of: ${all.map((one) => one.name).join(', ')}.`
        : 'Add it under "services" in countersign.yml, and commit that.';
    throw new CountersignError('NOT_FOUND', `No service is named "${truncate(name, 60)}". ${next}`);
  }
}

/** The first that runs, or else the one that ended last. */
function foremost(reports: ServiceReport[]): ServiceReport | undefined {
  return reports.find(isAlive) ?? reports.toSorted((a, b) => b.changedAt - a.changedAt)[0];
}
