import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { Sandbox, sandboxStatus, type SandboxStatus } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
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
  /** An agent's own settings. One that is missing is made, as a folder. */
  alsoWritable?: readonly string[];
  /** For an outside agent, which must reach its model whatever the project's policy is. */
  needsNetwork?: boolean;
  /** The session whose record says so when there is no sandbox. */
  sessionId?: string | null;
}

@Injectable()
export class SandboxService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
  ) {}

  status(): Promise<SandboxStatus> {
    return sandboxStatus(this.config.settings.sandbox);
  }

  /** Whether commands run in a sandbox. Throws when they must not run at all. */
  async contains(): Promise<boolean> {
    return (await this.statusForRunning()).state === 'ON';
  }

  /** Undefined when the command is to run without one. Throws when it must not run at all. */
  async for(request: SandboxRequest): Promise<Sandbox | undefined> {
    const { project, directory, alsoWritable = [], needsNetwork = false, sessionId } = request;
    const status = await this.statusForRunning();
    if (!status.backend) {
      if (sessionId) await this.recordAbsence(sessionId, status);
      return undefined;
    }
    const store = await this.stores.of(project);
    return new Sandbox(status.backend, {
      checkout: checkoutOf(directory, project),
      alsoWritable,
      readOnly: [store.directory, path.dirname(this.config.webRoot), ...(await this.userCheckouts())],
      hidden: [this.config.dataFolder.root, ...databaseSockets(this.config.databaseUrl)],
      network: needsNetwork || allowsNetwork(request.rules ?? (await this.rulesFor(request))),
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

  /** They are read-only anyway, unless they lie among the temporary files. */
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

/** Rules that cannot be read may be the ones that deny it. */
function allowsNetwork({ config, fault }: Rules): boolean {
  return !fault && config.network === 'allow';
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
