import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import {
  baseRef,
  isGitUrl,
  looksLikeDamage,
  looseHead,
  RemoteRepository,
  Repository,
  setAsideDamage,
  Store,
} from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { SidePool } from '../../platform/team/side-pool';
import { PackLog } from './pack-log';
import { folderGone, targetGone } from './project-hints';
import { type ProjectEntity, RepositoryEntity } from './project.entity';

const REMOTE_HEAD_MS = 5000;

interface Clone {
  location: string;
  /** Of the project that last asked for it. Another root may mean that the repository has moved. */
  root: string;
  store: Store;
  remote: RemoteRepository | null;
  /** Null while no other process can use the database. */
  packs: PackLog | null;
  heads: Map<string, { commit: string; askedAt: number }>;
}

/** Whether no checkout or bare repository stands at the project's root any more. */
export function isLost({ url, root }: ProjectEntity): boolean {
  return url === null && !['.git', 'HEAD'].some((name) => existsSync(path.join(root, name)));
}

/** This process's own clone of each repository, kept up with the user's branches and with other processes. */
@Injectable()
export class StoresService {
  private readonly clones = new Map<string, Promise<Clone>>();
  private readonly mending = new KeyedMutex();
  private grown = new Set<string>();

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly pool: SidePool,
    private readonly log: Log,
  ) {}

  /** It holds every object that a row read before this call names. */
  async of(project: ProjectEntity): Promise<Store> {
    const { store, packs } = await this.cloneOf(project);
    if (await packs?.catchUp()) this.grown.add(project.id);
    return store;
  }

  /** Where the project's branches are: the user's checkout, or the remote. */
  async repository(project: ProjectEntity): Promise<Repository> {
    if (isLost(project)) throw folderGone(project);
    return (await this.cloneOf(project)).remote ?? Repository.at(project.root);
  }

  /** Copies a commit of the user's repository for every process. */
  async keepBase(project: ProjectEntity, commit: string): Promise<void> {
    const { store, packs } = await this.cloneOf(project);
    const repository = await this.repository(project);
    await repository.copyCommit(store, commit).catch(async (error: unknown) => {
      // Git fetches nothing into a store in which any session is damaged.
      if (!looksLikeDamage(error)) throw error;
      await this.mend(project);
      await repository.copyCommit(store, commit);
    });
    await packs?.append(baseRef(commit), commit, []);
    this.grown.add(project.id);
  }

  /** Takes what is corrupt out of the store, and copies back what of that the user's repository has. */
  mend(project: ProjectEntity): Promise<void> {
    return this.mending.run(project.repositoryId, async () => {
      const { store, heads } = await this.cloneOf(project);
      // Opening it lays it out anew, should its folder or its HEAD be gone.
      await Store.open(store.directory, { objectFormat: store.objects.format });
      heads.clear();
      const lost = await store.access.shared(() => setAsideDamage(store));
      if (lost.length === 0) return;
      this.log.info('Damaged objects were set aside', { store: store.directory, count: lost.length });
      if (project.url === null && !isLost(project))
        await (await this.repository(project)).restoreObjects(store, lost);
    });
  }

  /** On a shared database, the packs hold a second copy of what a ref leads to. */
  async unpackAgain(project: ProjectEntity, ref: string): Promise<void> {
    await (await this.cloneOf(project)).packs?.unpackAgain(ref);
  }

  /** The projects whose stores have gained objects since the last call. */
  takeGrown(): Set<string> {
    const { grown } = this;
    this.grown = new Set();
    return grown;
  }

  /** After a purge, which may have dropped a branch's last known head, or the whole store. */
  async forget(repositoryId: string, { isRemoved }: { isRemoved: boolean }): Promise<void> {
    (await this.clones.get(repositoryId))?.heads.clear();
    if (isRemoved) this.clones.delete(repositoryId);
  }

  /** The commits of the user's repository that were copied. They tell that repository from any other. */
  async bases(project: ProjectEntity): Promise<string[]> {
    const refs = await (await this.of(project)).refs();
    return [...refs].flatMap(([ref, object]) => (ref === baseRef(object) ? object : []));
  }

  /** Keeps a commit or a tree for every process. `known`: commits that were kept before, and that it builds on. */
  async keep(project: ProjectEntity, ref: string, object: string, known: readonly string[]): Promise<void> {
    const { store, packs } = await this.cloneOf(project);
    await store.keep(ref, object);
    await packs?.append(ref, object, known);
    this.grown.add(project.id);
  }

  keepTree(project: ProjectEntity, tree: string, known: readonly string[]): Promise<void> {
    return this.keep(project, `refs/trees/${tree}`, tree, known);
  }

  /** Where the branch is now. The store holds that commit when this returns. */
  async branchHead(project: ProjectEntity, branch: string): Promise<string> {
    return (await this.forgeHead(project, branch)) ?? this.ownHead(project, branch);
  }

  /** A branch that takes pull requests is the forge's, as it was last seen: no landing moves the user's copy of it. */
  async forgeHead(project: ProjectEntity, branch: string): Promise<string | null> {
    if (Object.keys(this.config.settings.forges).length === 0) return null;
    const [row] = await this.database.query<{ head: string }>(
      'SELECT head FROM forge_branches WHERE repository_id = $1 AND branch = $2',
      [project.repositoryId, branch],
    );
    if (row) await this.of(project);
    return row?.head ?? null;
  }

  /** As `branchHead`, in the project's own repository. */
  async ownHead(project: ProjectEntity, branch: string): Promise<string> {
    const { location, remote, heads } = await this.cloneOf(project);
    const known = heads.get(branch)?.commit;
    // Every tool call asks for the rules in force, so the usual answer must not cost a process.
    if (!remote && known === (await looseHead(location, branch))) return known;
    const askedAt = performance.now();
    const repository = await this.repository(project);
    const commit = await repository.head(branch).catch((error: unknown) => {
      const isMissing = error instanceof CountersignError && error.code === 'NOT_FOUND';
      throw isMissing && branch === project.targetBranch ? targetGone(project, error) : error;
    });
    if (commit !== known) await this.keepBase(project, commit);
    if (askedAt > (heads.get(branch)?.askedAt ?? 0)) heads.set(branch, { commit, askedAt });
    return commit;
  }

  /** For what is asked often: a remote's answer may be a few seconds old. A landing asks `branchHead` first. */
  async recentHead(project: ProjectEntity, branch: string): Promise<string> {
    const { remote, heads } = await this.cloneOf(project);
    const known = remote && heads.get(branch);
    const isRecent = known && performance.now() - known.askedAt < REMOTE_HEAD_MS;
    return (
      (await this.forgeHead(project, branch)) ?? (isRecent ? known.commit : this.ownHead(project, branch))
    );
  }

  private async cloneOf(project: ProjectEntity): Promise<Clone> {
    const { repositoryId: id } = project;
    const known = await this.clones.get(id);
    if (known?.root === project.root) return known;
    // Read by each caller: one in a transaction must not wait for another to get a connection.
    const repository = await this.database.repository(RepositoryEntity).findOneByOrFail({ id });
    if (known?.location === repository.location) return Object.assign(known, { root: project.root });
    if (known) this.clones.delete(id);
    const clone = this.clones.get(id) ?? this.open(repository, project, known?.store);
    this.clones.set(id, clone);
    clone.catch(() => this.clones.delete(id));
    return clone;
  }

  private async open(
    { id, location, objectFormat }: RepositoryEntity,
    { root }: ProjectEntity,
    beforeMove: Store | undefined,
  ): Promise<Clone> {
    const { dataFolder, identity, sharesDatabase } = this.config;
    const source = { location, isUrl: isGitUrl(location) };
    const store =
      beforeMove?.follow(source) ??
      (await Store.open(dataFolder.path('stores', `${id}.git`), { objectFormat, source }));
    const remote = source.isUrl ? await RemoteRepository.over(store, location) : null;
    const repository = remote ?? Repository.at(location);
    const parts = {
      pool: this.pool,
      log: this.log,
      processId: identity.id,
      repositoryId: id,
      store,
      repository,
    };
    return {
      location,
      root,
      store,
      remote,
      packs: sharesDatabase ? await PackLog.open(parts) : null,
      heads: new Map(),
    };
  }
}
