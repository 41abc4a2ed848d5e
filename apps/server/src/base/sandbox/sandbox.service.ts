import path from 'node:path';
import { CountersignError } from '@countersign/core';
import {
  Neighbours,
  Sandbox,
  sandboxStatus,
  SCRATCH_FOLDER,
  type SandboxStatus,
} from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../../platform/database/database';
import { ServerConfig } from '../../platform/server-config';
import { ProjectEntity, RepositoryEntity } from '../projects/project.entity';
import { RulesService, type Rules } from '../projects/rules.service';
import { StoresService } from '../projects/stores.service';
import { SessionsService } from '../sessions/sessions.service';

export interface SandboxRequest {
  project: ProjectEntity;
  /** Default: the project's, on the session's target. */
  rules?: Rules;
  /** A checkout, or the project's folder in one. The whole checkout is writable either way. */
  directory: string;
  /** The session whose record says so when there is no sandbox. */
  sessionId?: string | null;
  /**
   * For work in a workspace, and never for a check: the id of the session or conversation whose commands share a
   * HOME. They also find the ports of the session's dev servers open.
   */
  home?: string;
}

@Injectable()
export class SandboxService {
  private readonly neighbours = new LRUCache<string, Neighbours>({
    max: 1000,
    memoMethod: () => new Neighbours(),
  });

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
  ) {}

  status(): Promise<SandboxStatus> {
    return sandboxStatus(this.config.settings.sandbox.mode, this.config.dataFolder.path(SCRATCH_FOLDER));
  }

  /** Whether commands run in a sandbox. Throws when they must not run at all. */
  async contains(): Promise<boolean> {
    return (await this.statusForRunning()).state === 'ON';
  }

  /** Throws when nothing may run. */
  async for(request: SandboxRequest): Promise<Sandbox> {
    const { project, directory, sessionId, home } = request;
    const status = await this.statusForRunning();
    if (!status.backend && sessionId) await this.recordAbsence(sessionId, status);
    const { dataFolder, settings } = this.config;
    const { config, fault } = request.rules ?? (await this.rulesFor(request));
    const store = await this.stores.of(project);
    const sandbox = new Sandbox(status.backend, {
      checkout: checkoutOf(directory, project),
      scratch: dataFolder.path(SCRATCH_FOLDER),
      readable: [
        ...['objects', 'lfs/objects'].map((name) => path.join(store.directory, name)),
        ...settings.sandbox.readable,
        ...pathsIn('COUNTERSIGN_SANDBOX_READABLE'),
      ],
      writable: [...settings.sandbox.writable, ...pathsIn('COUNTERSIGN_SANDBOX_WRITABLE')],
      hidden: [dataFolder.root, ...databaseSockets(this.config.databaseUrl), ...(await this.userCheckouts())],
      variables: Object.fromEntries(
        Object.entries(config.env).flatMap(([name, value]) =>
          typeof value === 'string' ? [[name, value]] : [],
        ),
      ),
      // Rules that cannot be read may be the ones that deny it.
      network: fault ? 'deny' : typeof config.network === 'string' ? config.network : 'listed',
      hosts: typeof config.network === 'string' ? [] : config.network.allow,
      trustedHosts: config.network === 'deny' ? [] : settings.sandbox.hosts,
      limits: config.limits,
    });
    if (home === undefined) return sandbox;
    return sandbox.with({
      checkoutAt: 'both',
      keptHome: dataFolder.path('homes', home),
      neighbours: sessionId ? this.neighbours.memo(sessionId) : null,
    });
  }

  private async statusForRunning(): Promise<SandboxStatus> {
    const status = await this.status();
    if (status.required && status.state !== 'ON') throw new CountersignError('UNAVAILABLE', status.message);
    return status;
  }

  private async rulesFor({ project, sessionId }: SandboxRequest): Promise<Rules> {
    return this.rules.inForce(project, sessionId ? await this.sessions.get(sessionId) : project);
  }

  /** They are out of sight anyway, unless they lie below a folder that is not. */
  private async userCheckouts(): Promise<string[]> {
    const projects = await this.database.repository(ProjectEntity).find();
    const repositories = await this.database.repository(RepositoryEntity).find();
    const places = [...projects.map(({ root }) => root), ...repositories.map(({ location }) => location)];
    return places.map((place) => place.replace(/^file:\/\//, '')).filter((place) => path.isAbsolute(place));
  }

  private recordAbsence(sessionId: string, { state, message }: SandboxStatus): Promise<void> {
    return this.sessions.withLock(sessionId, async (session) => {
      if (session.sandboxNotice === message) return;
      await this.sessions.update(session, { sandboxNotice: message });
      await this.sessions.record(session.id, { type: 'sandbox.absent', summary: message, data: { state } });
    });
  }
}

function pathsIn(variable: string): string[] {
  return (process.env[variable] ?? '').split(path.delimiter).filter((entry) => path.isAbsolute(entry));
}

function checkoutOf(directory: string, { subdirectory }: ProjectEntity): string {
  const suffix = path.sep + subdirectory;
  return subdirectory && directory.endsWith(suffix) ? directory.slice(0, -suffix.length) : directory;
}

/** Over its socket, PostgreSQL often lets the machine's user in without a password. */
function databaseSockets(databaseUrl: string): string[] {
  const url = URL.parse(databaseUrl.replace('@/', '@localhost/'));
  const host = url?.searchParams.get('host') ?? decodeURIComponent(url?.hostname ?? '');
  const port = url?.searchParams.get('port') ?? url?.port ?? '';
  const folders = path.isAbsolute(host) ? [host] : ['/run/postgresql', '/tmp'];
  return folders.map((folder) => path.join(folder, `.s.PGSQL.${port || '5432'}`));
}
