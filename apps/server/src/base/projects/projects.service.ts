import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { isGitUrl } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { ServerConfig } from '../../platform/server-config';
import { localSource, type ProjectSource, remoteSource } from './project-source';
import { ProjectEntity, RepositoryEntity } from './project.entity';
import type { AddProjectInput, SetTargetBranchInput } from './project.model';
import { StoresService } from './stores.service';

export function projectAggregate(id: string): Aggregate {
  return { kind: 'project', id };
}

@Injectable()
export class ProjectsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly stores: StoresService,
  ) {}

  list(): Promise<ProjectEntity[]> {
    return this.database.repository(ProjectEntity).find({ order: { position: 'ASC' } });
  }

  find(id: string): Promise<ProjectEntity | null> {
    return findByPrefix(this.database.repository(ProjectEntity), id);
  }

  async get(id: string): Promise<ProjectEntity> {
    return (await this.find(id)) ?? notFound('project', id, 'List them with `countersign project list`.');
  }

  /** The folder of each project of a repository. */
  async foldersOf(repositoryId: string): Promise<Set<string>> {
    const projects = await rowsWith(this.database.repository(ProjectEntity), 'repositoryId', repositoryId);
    return new Set(projects.map(({ subdirectory }) => subdirectory));
  }

  async add(input: AddProjectInput): Promise<ProjectEntity> {
    const source = isGitUrl(input.path) ? remoteSource(input.path) : await this.folderSource(input.path);
    const known = (): Promise<ProjectEntity | null> =>
      this.database.repository(ProjectEntity).findOneBy({ path: source.place.path });
    const project = await known();
    if (project) return project;

    const { targetBranch, ...identity } = await source.inspect(input.targetBranch ?? null);
    return this.database.transaction(async () => {
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [identity.location]);
      return (await known()) ?? this.insert(identity, { ...source.place, targetBranch });
    });
  }

  /** Sessions that have started keep the branch that they started from. */
  async setTargetBranch({ projectId, targetBranch }: SetTargetBranchInput): Promise<ProjectEntity> {
    const project = await this.get(projectId);
    await (await this.stores.repository(project)).head(targetBranch);
    return this.database.transaction(async () => {
      await this.journal.record(projectAggregate(project.id), {
        type: 'project.retargeted',
        summary: `Changed the target branch from ${project.targetBranch} to ${targetBranch}.`,
      });
      return updateRecord(this.database.repository(ProjectEntity), project, { targetBranch });
    });
  }

  private async folderSource(folder: string): Promise<ProjectSource> {
    if (!path.isAbsolute(folder) || folder.includes('\0')) {
      throw new CountersignError(
        'BAD_INPUT',
        `"${folder}" is not an absolute path. Give the folder's full path, or a git URL.`,
      );
    }
    if (path.resolve(folder).startsWith(this.config.dataFolder.path('workspaces') + path.sep)) {
      const message = `${folder} is a session's workspace. Use your own checkout of the repository instead.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    return localSource(folder);
  }

  private async insert(
    identity: Pick<RepositoryEntity, 'location' | 'objectFormat'>,
    values: ProjectSource['place'] & { targetBranch: string },
  ): Promise<ProjectEntity> {
    const repositories = this.database.repository(RepositoryEntity);
    const repository =
      (await repositories.findOneBy(identity)) ?? (await insertRecord(repositories, identity));
    const project = await insertRecord(this.database.repository(ProjectEntity), {
      ...values,
      repositoryId: repository.id,
    });
    await this.journal.record(projectAggregate(project.id), {
      type: 'project.added',
      summary: `Added ${project.path}, with the target branch ${project.targetBranch}.`,
    });
    return project;
  }
}
