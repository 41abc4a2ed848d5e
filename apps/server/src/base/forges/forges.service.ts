import { isDeepStrictEqual } from 'node:util';
import {
  CountersignError,
  type ForgeKind,
  type ForgePerson,
  guessForge,
  HOW_TO_ADD_A_FORGE,
  type RemoteAddress,
  repositoryOn,
} from '@countersign/core';
import { baseRef, type Forge, ForgeServer, Remote } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ProjectEntity } from '../projects/project.entity';
import { StoresService } from '../projects/stores.service';
import type { SessionEntity } from '../sessions/session.entity';
import { SettingsService } from '../settings/settings.service';

/** Someone's access is asked for again after this many polls. */
const ACCESS_POLLS = 6;

/** A remote, and the repository on a forge that it is. */
export interface ForgeLink extends Forge {
  name: string;
  server: ForgeServer;
  /** Such as `acme/shop`. */
  path: string;
  url: string;
  remote: Remote;
}

export interface ProjectForge {
  isSetUp: boolean;
  kind: ForgeKind | null;
  url: string;
}

/** Knows which forge of config.yml a project's remote is on. */
@Injectable()
export class ForgesService {
  private readonly known = new Map<string, ForgeServer>();
  private readonly access = new LRUCache<string, boolean>({ max: 1000 });

  constructor(
    private readonly settings: SettingsService,
    private readonly stores: StoresService,
  ) {}

  /** By name, as config.yml stands now. */
  async servers(): Promise<Map<string, ForgeServer>> {
    const { forges } = (await this.settings.read()).settings;
    for (const [name, { settings }] of this.known)
      if (!isDeepStrictEqual(settings, forges[name])) this.known.delete(name);
    for (const [name, settings] of Object.entries(forges))
      if (!this.known.has(name)) this.known.set(name, new ForgeServer(settings));
    return new Map(this.known);
  }

  /** Where the branch's pull requests go. */
  async linkOf(project: ProjectEntity, branch = project.targetBranch): Promise<ForgeLink | null> {
    if ((await this.servers()).size === 0) return null;
    const found = await Remote.ofBranch(await this.rootOf(project), branch);
    return found && this.linkTo(found.remote);
  }

  async requireLink(project: ProjectEntity, branch = project.targetBranch): Promise<ForgeLink> {
    const link = await this.linkOf(project, branch);
    if (link) return link;
    const found = await Remote.ofBranch(await this.rootOf(project), branch);
    const message = found
      ? `No forge in config.yml serves ${found.remote.url}. ${HOW_TO_ADD_A_FORGE}`
      : `${project.root} has no remote, and so no forge. Add one with \`git remote add origin URL\`.`;
    throw new CountersignError('BAD_INPUT', message);
  }

  /** Where they come from: the remote of that name, or else the one that git pushes to. It may be a fork. */
  async sourceOf(
    project: ProjectEntity,
    branch: string,
    base: ForgeLink,
    name: string | null,
  ): Promise<ForgeLink> {
    const root = await this.rootOf(project);
    const remote = await Remote.forPushing(
      root,
      name ?? (await Remote.ofBranch(root, branch))?.pushTo ?? 'origin',
    );
    const link = await this.linkTo(remote);
    if (link?.server === base.server) return link;
    if (name === null) return base;
    throw new CountersignError(
      'BAD_INPUT',
      `${remote.url} is not on the forge of ${base.url}. Choose a remote that is.`,
    );
  }

  /** Over HTTP, git uses the forge's token, unless the remote's URL holds credentials of its own. */
  async transport(remote: Remote): Promise<Remote> {
    const link = remote.hasCredentials || !/^https?:/i.test(remote.url) ? null : await this.linkTo(remote);
    return link ? remote.with(await link.server.gitEnvironment()) : remote;
  }

  /** Brings a commit of a target into the project's repository, and for good into the store of every process. */
  async fetch(project: ProjectEntity, link: ForgeLink, commit: string, known: string): Promise<void> {
    await this.copy(project, link, commit);
    await this.stores.keep(project, `refs/forge/${commit}`, commit, [known]);
  }

  /** The same for a commit that has a session's work and has not landed. It goes when that session is deleted. */
  async fetchFor(
    session: SessionEntity,
    project: ProjectEntity,
    link: ForgeLink,
    commit: string,
  ): Promise<void> {
    await this.copy(project, link, commit);
    await this.stores.keep(project, `refs/fetched/${session.id}/${commit}`, commit, [session.baseCommit]);
    await (await this.stores.of(project)).git.bytes(['update-ref', '-d', baseRef(commit)]);
  }

  async isWriter(link: ForgeLink, person: ForgePerson): Promise<boolean> {
    const key = `${link.url} ${person.id}`;
    const known = this.access.get(key);
    if (known !== undefined) return known;
    const isWriter = await link.hasWriter(person);
    this.access.set(key, isWriter, { ttl: link.server.settings.poll * ACCESS_POLLS });
    return isWriter;
  }

  /** Where none is set up, what the remote's URL tells of it. */
  async describe(project: ProjectEntity): Promise<ProjectForge | null> {
    const found = await Remote.ofBranch(await this.rootOf(project), project.targetBranch);
    if (!found) return null;
    const link = await this.linkTo(found.remote);
    if (link) return { isSetUp: true, kind: link.server.settings.kind, url: link.server.settings.url };
    let last: RemoteAddress | null = null;
    for await (const address of found.remote.addresses()) last = address;
    return last && { isSetUp: false, ...guessForge(last) };
  }

  private async linkTo(remote: Remote): Promise<ForgeLink | null> {
    const servers = await this.servers();
    if (servers.size === 0) return null;
    for await (const address of remote.addresses()) {
      for (const [name, server] of servers) {
        const path = repositoryOn(server.settings, address);
        if (path !== null)
          return {
            ...server.repository(path),
            name,
            server,
            path,
            url: `${server.settings.url}/${path}`,
            remote,
          };
      }
    }
    return null;
  }

  private async copy(project: ProjectEntity, link: ForgeLink, commit: string): Promise<void> {
    await (await this.transport(link.remote)).fetch(commit);
    await (await this.stores.repository(project)).copyCommit(await this.stores.of(project), commit);
  }

  private async rootOf(project: ProjectEntity): Promise<string> {
    return (await this.stores.repository(project)).root;
  }
}
