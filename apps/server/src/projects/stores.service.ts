import { looseHead, Repository, Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { ServerConfig } from '../platform/server-config';
import { RepositoryEntity, type ProjectEntity } from './project.entity';

/** Our own clone of each repository, kept up with the user's branches. */
@Injectable()
export class StoresService {
  private readonly stores = new Map<string, Promise<Store>>();
  private readonly fetched = new Map<string, string>();

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
  ) {}

  async of({ repositoryId: id }: ProjectEntity): Promise<Store> {
    const known = this.stores.get(id);
    if (known) return known;
    const { objectFormat } = await this.database.repository(RepositoryEntity).findOneByOrFail({ id });
    const store =
      this.stores.get(id) ?? Store.open(this.config.dataFolder.path('stores', `${id}.git`), { objectFormat });
    this.stores.set(id, store);
    store.catch(() => this.stores.delete(id));
    return store;
  }

  /** Where the branch is now. The store holds that commit when this returns. */
  async branchHead(project: ProjectEntity, branch: string): Promise<string> {
    const key = `${project.repositoryId} ${branch}`;
    const known = this.fetched.get(key);
    const { location } = await this.database
      .repository(RepositoryEntity)
      .findOneByOrFail({ id: project.repositoryId });
    // Every tool call asks for the rules in force, so the usual answer must not cost a process.
    if (known === (await looseHead(location, branch))) return known;
    const head = await Repository.at(project.root).head(branch);
    if (known === head) return head;
    const commit = await (await this.of(project)).fetchBranch(project.root, branch);
    this.fetched.set(key, commit);
    return commit;
  }
}
