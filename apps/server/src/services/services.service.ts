import {
  CountersignError,
  hasEnded,
  previewUrl,
  statusInWords,
  truncate,
  type ProjectConfig,
} from '@countersign/core';
import { probePort } from '@countersign/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { KeyedMutex } from '../platform/keyed-mutex';
import { Invalidations } from '../platform/live/invalidations';
import { Log } from '../platform/log';
import { Redaction } from '../platform/redaction';
import { ProjectsService } from '../projects/projects.service';
import { RulesService } from '../projects/rules.service';
import type { SessionEntity } from '../sessions/session.entity';
import { requireOpen, SessionsService } from '../sessions/sessions.service';
import type { OutputPage } from '../validations/validation.model';
import { ServiceCommands } from './service-commands';
import { ServiceLog } from './service-log';
import { ServiceProcess, type ServiceState } from './service-process';
import type { ServiceInput, ServiceModel } from './service.model';

const LOOPBACK = '127.0.0.1';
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
  private readonly unannounced = new Set<string>();

  constructor(
    private readonly invalidations: Invalidations,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly commands: ServiceCommands,
  ) {}

  onModuleInit(): void {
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

  /** Of all sessions. */
  running(): (ServiceInput & { state: ServiceState; port: number })[] {
    return [...this.entries]
      .filter(({ process }) => process.isAlive)
      .map(({ sessionId, name, process: { state, port } }) => ({ sessionId, name, state, port }));
  }

  async list(session: SessionEntity, signedInAt = LOOPBACK): Promise<ServiceModel[]> {
    return (await this.definitions(session)).map(({ name, command }) => {
      const process = this.find(session.id, name)?.process;
      return {
        name,
        command: this.redaction.text(command),
        state: process?.state ?? 'STOPPED',
        error: process?.error ?? null,
        port: process?.isAlive ? process.port : null,
        previewUrl: process?.state === 'READY' ? previewUrl(process.port, signedInAt) : null,
      };
    });
  }

  async output(input: ServiceInput, offset: number): Promise<OutputPage> {
    const session = await this.sessions.get(input.sessionId);
    const { name } = await this.definition(session, input.name);
    return (this.find(session.id, name)?.log ?? new ServiceLog()).from(offset);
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

  restart(input: ServiceInput): Promise<ServiceProcess> {
    return this.start(input, () => true);
  }

  async stop({ sessionId, name }: ServiceInput): Promise<void> {
    const session = await this.sessions.get(sessionId);
    await this.bySession.run(session.id, async () => {
      const known = this.find(session.id, name);
      await (known ? known.process.stop() : this.definition(session, name));
    });
  }

  private async launch(session: SessionEntity, definition: Definition, previous?: Entry): Promise<Entry> {
    const { id: sessionId, tree } = session;
    const { name, ready, readyWithinMs } = definition;
    const log = previous?.log ?? new ServiceLog();
    // The same port again keeps an open preview working.
    const port = await probePort(LOOPBACK, previous?.process.port ?? 0).catch(() => probePort(LOOPBACK, 0));
    const command = await this.commands.prepare(await this.projects.get(session.projectId), sessionId, {
      command: definition.command,
      port,
      onOutput: (_, text) => {
        log.write(text);
        this.announceOutput(sessionId);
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
      }
    });
  }

  private async record(
    { sessionId, name }: ServiceInput,
    { state, port, error }: ServiceProcess,
  ): Promise<void> {
    const summary = `Service ${name}: ${statusInWords(state)}. ${error ?? ''}`.trim();
    await this.sessions
      .record(sessionId, { type: `service.${state.toLowerCase()}`, summary, data: { name, port } })
      .catch((cause: unknown) => this.log.error('A service’s state could not be recorded', cause));
  }

  private announceOutput(id: string): void {
    if (this.unannounced.has(id)) return;
    this.unannounced.add(id);
    setTimeout(() => {
      this.unannounced.delete(id);
      // A lost event costs nothing: the next one brings all that was missed.
      this.invalidations.publish({ kind: 'service', id, version: Date.now() }).catch(() => undefined);
    }, LOG_DELAY_MS).unref();
  }

  private find(sessionId: string, name: string): Entry | undefined {
    return [...this.entries].find((entry) => entry.sessionId === sessionId && entry.name === name);
  }

  private async definitions({ projectId }: SessionEntity): Promise<Definition[]> {
    return (await this.rules.inForce(await this.projects.get(projectId))).config.services;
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
