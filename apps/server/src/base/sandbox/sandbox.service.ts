import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import {
  findToolchain,
  gitGuard,
  MachineFault,
  Neighbours,
  removeStaleScratch,
  Sandbox,
  type SandboxPolicy,
  setupHomesIn,
  type Toolchain,
  sandboxStatus,
  SCRATCH_FOLDER,
  type SandboxStatus,
} from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../../platform/database/database';
import { ServerConfig } from '../../platform/server-config';
import { ProjectEntity, RepositoryEntity } from '../projects/project.entity';
import { requireReadable, RulesService, type Rules } from '../projects/rules.service';
import { StoresService } from '../projects/stores.service';
import { SessionsService } from '../sessions/sessions.service';
import { HomesService } from './homes.service';
import { folderWishes, heldOutFolders, passedOn, variableWishes } from './rules-wishes';
import type { SandboxGrantEntity } from './sandbox-grant.entity';
import { SandboxGrantsService, type Wish } from './sandbox-grants.service';

export interface SandboxRequest {
  project: ProjectEntity;
  /** Default: the project's, on the session's target. */
  rules?: Rules;
  /** A checkout, or the project's folder in one. The whole checkout is writable either way. */
  directory: string;
  /** Whose wishes for toolchain versions hold. Default: the session's, or else the rules' commit. */
  tree?: string;
  /** The session whose record says so when there is no sandbox. */
  sessionId?: string | null;
  /**
   * For work in a workspace, and never for a check: a name, such as a conversation's id, under which commands share
   * a HOME. They also find the ports of the session's dev servers open.
   */
  home?: string;
}

@Injectable()
export class SandboxService implements OnModuleInit {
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
    private readonly homes: HomesService,
    private readonly grants: SandboxGrantsService,
  ) {}

  onModuleInit(): Promise<void> {
    return removeStaleScratch(this.config.dataFolder.path(SCRATCH_FOLDER));
  }

  status(): Promise<SandboxStatus> {
    return sandboxStatus(this.config.settings.sandbox.mode, this.config.dataFolder.path(SCRATCH_FOLDER));
  }

  /** Whether commands run in a sandbox. Throws when they must not run at all. */
  async contains(): Promise<boolean> {
    return (await this.statusForRunning()).state === 'ON';
  }

  /** Throws when nothing may run. A variable that has not been granted is left out. */
  async for(request: SandboxRequest): Promise<Sandbox> {
    const { project, directory, sessionId, home } = request;
    const status = await this.statusForRunning();
    if (status.state === 'UNAVAILABLE') {
      const risk = 'Without one, what an agent writes runs with all your rights.';
      await this.grants.require([thisMachine()], 'agents and checks', `${status.message} ${risk}`);
    }
    if (!status.backend && sessionId) await this.recordAbsence(sessionId, status);
    const { dataFolder, settings } = this.config;
    const session =
      sessionId && !(request.rules && request.tree) ? await this.sessions.get(sessionId) : undefined;
    const rules = request.rules ?? (await this.rules.inForce(project, session));
    const { network, limits } = rules.config;
    const store = await this.stores.of(project);
    const hidden = await this.hiddenFrom(project, rules);
    const tree = request.tree ?? session?.tree ?? rules.commit;
    const checkout = checkoutOf(directory, project);
    const sandbox = new Sandbox(status.backend, {
      checkout,
      guard: gitGuard(store, checkout),
      scratch: dataFolder.path(SCRATCH_FOLDER),
      readable: [
        ...['objects', 'lfs/objects'].map((name) => path.join(store.directory, name)),
        ...settings.sandbox.readable,
        ...pathsIn('COUNTERSIGN_SANDBOX_READABLE'),
      ],
      writable: [...settings.sandbox.writable, ...pathsIn('COUNTERSIGN_SANDBOX_WRITABLE')],
      hidden,
      ...(await this.variablesOf(project, rules)),
      toolFolders: tree === '' ? [] : (await findToolchain(store, tree, rules.folder, hidden)).folders,
      // Rules that cannot be read may be the ones that deny it.
      network: rules.fault ? 'deny' : typeof network === 'string' ? network : 'listed',
      hosts: typeof network === 'string' ? [] : network.allow,
      trustedHosts: network === 'deny' ? [] : settings.sandbox.hosts,
      limits,
    });
    if (home === undefined) return sandbox;
    if (sessionId) for (const { name } of rules.config.services) await this.portOf(sessionId, name);
    return sandbox.with({
      checkoutAt: 'both',
      keptHome: this.homes.named(sessionId, home),
      setupHomes: sessionId ? setupHomesIn(this.homes.ofSetup(sessionId)) : [],
      neighbours: sessionId ? this.neighbours.memo(sessionId) : null,
    });
  }

  /** The port that a session's commands expect a service on. */
  portOf(sessionId: string, service: string): Promise<number> {
    return this.neighbours.memo(sessionId).portOf(service);
  }

  /** Throws unless the machine has all that the rules and the tree ask for, which a check's result depends on. */
  async requireInputs(
    project: ProjectEntity,
    rules: Rules,
    tree: string,
    { policy }: Sandbox,
  ): Promise<Toolchain> {
    await this.requireGranted(project, variableWishes(project, rules));
    const unset = passedOn(rules).find(({ from }) => process.env[from] === undefined);
    if (unset) {
      throw new MachineFault(
        `countersign.yml takes ${unset.name} from the server's ${unset.from}, which is not set. Set it, and restart Countersign.`,
      );
    }
    const toolchain = await findToolchain(await this.stores.of(project), tree, rules.folder, policy.hidden);
    if (!toolchain.isUsable) throw new MachineFault(toolchain.lack ?? '');
    return toolchain;
  }

  /** The folder that `heldOut` names for a check, or null. Throws until it is granted and there. */
  async heldOutFolder(project: ProjectEntity, rules: Rules, check: string): Promise<string | null> {
    const folder = heldOutFolders(project, rules).get(check);
    if (folder === undefined) return null;
    await this.requireGranted(project, folderWishes(project, [folder]));
    if (existsSync(folder)) return folder;
    throw new MachineFault(`The held-out folder of ${check} is not on this machine. Put it at ${folder}.`);
  }

  /** All that a project's rules ask for now, ahead of the question. */
  async grantRules(project: ProjectEntity): Promise<SandboxGrantEntity[]> {
    const rules = requireReadable(await this.rules.inForce(project));
    const folders = heldOutFolders(project, rules).values();
    return this.grants.grant([...variableWishes(project, rules), ...folderWishes(project, folders)]);
  }

  private requireGranted({ name }: ProjectEntity, wishes: readonly Wish[]): Promise<void> {
    const details = 'Its countersign.yml asks for something outside the project.';
    return this.grants.require(wishes, `the commands of ${name}`, details);
  }

  private async variablesOf(
    project: ProjectEntity,
    rules: Rules,
  ): Promise<Pick<SandboxPolicy, 'variables' | 'setupVariables'>> {
    const withheld = (await this.grants.missing(variableWishes(project, rules))).map(
      ({ subject }) => subject,
    );
    const [variables, setupVariables]: [Record<string, string>, Record<string, string>] = [{}, {}];
    for (const [name, given] of Object.entries(rules.config.env))
      if (typeof given === 'string') variables[name] = given;
    for (const { name, from, only } of passedOn(rules)) {
      const value = process.env[from];
      if (value !== undefined && !withheld.includes(from)) (only ? setupVariables : variables)[name] = value;
    }
    return { variables, setupVariables };
  }

  private async hiddenFrom(project: ProjectEntity, rules: Rules): Promise<string[]> {
    const folders = [...heldOutFolders(project, rules).values()];
    // Rules alone must not be able to take a part of the system away.
    const ungranted = (await this.grants.missing(folderWishes(project, folders))).map(
      ({ subject }) => subject,
    );
    const { dataFolder, databaseUrl } = this.config;
    const heldOut = folders.filter((folder) => !ungranted.includes(folder));
    return [dataFolder.root, ...databaseSockets(databaseUrl), ...(await this.userCheckouts()), ...heldOut];
  }

  private async statusForRunning(): Promise<SandboxStatus> {
    const status = await this.status();
    if (status.required && status.state !== 'ON') throw new MachineFault(status.message);
    return status;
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

function thisMachine(): Wish {
  return { projectId: null, kind: 'NO_SANDBOX', subject: hostname() };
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
