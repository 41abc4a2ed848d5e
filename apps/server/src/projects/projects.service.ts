import { CountersignError } from '@countersign/core';
import { Repository } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import path from 'node:path';
import { Database } from '../platform/database/database';
import { findByPrefix, notFound } from '../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../platform/database/record.entity';
import { Journal, type Aggregate } from '../platform/journal/journal';
import { ServerConfig } from '../platform/server-config';
import { ProjectEntity, RepositoryEntity } from './project.entity';
import type { AddProjectInput, SetTargetBranchInput } from './project.model';

export function projectAggregate(id: string): Aggregate {
  return { kind: 'project', id };
}

@Injectable()
export class ProjectsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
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

  async add(input: AddProjectInput): Promise<ProjectEntity> {
    const { repository, subdirectory } = await this.discover(input.path);
    const folder = path.join(repository.root, subdirectory);
    const projects = this.database.repository(ProjectEntity);
    const known = await projects.findOneBy({ path: folder });
    if (known) return known;

    const targetBranch = input.targetBranch ?? (await repository.defaultBranch());
    await repository.head(targetBranch);
    const identity = {
      location: await repository.commonDirectory(),
      objectFormat: await repository.objectFormat(),
    };
    const values = {
      name: path.basename(folder),
      path: folder,
      root: repository.root,
      subdirectory,
      targetBranch,
    };
    return this.database.transaction(async () => {
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [identity.location]);
      return (
        (await this.database.repository(ProjectEntity).findOneBy({ path: folder })) ??
        this.insert(identity, values)
      );
    });
  }

  /** Sessions that have started keep the branch that they started from. */
  async setTargetBranch({ projectId, targetBranch }: SetTargetBranchInput): Promise<ProjectEntity> {
    const project = await this.get(projectId);
    await Repository.at(project.root).head(targetBranch);
    return this.database.transaction(async () => {
      await this.journal.record(projectAggregate(project.id), {
        type: 'project.retargeted',
        summary: `Changed the target branch from ${project.targetBranch} to ${targetBranch}.`,
      });
      return updateRecord(this.database.repository(ProjectEntity), project, { targetBranch });
    });
  }

  private async discover(folder: string): ReturnType<typeof Repository.discover> {
    if (!path.isAbsolute(folder) || folder.includes('\0')) {
      throw new CountersignError(
        'BAD_INPUT',
        `"${folder}" is not an absolute path. Give the folder's full path.`,
      );
    }
    if (path.resolve(folder).startsWith(this.config.dataFolder.path('workspaces') + path.sep)) {
      const message = `${folder} is a session's workspace. Use your own checkout of the repository instead.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    return Repository.discover(folder);
  }

  private async insert(
    identity: Pick<RepositoryEntity, 'location' | 'objectFormat'>,
    values: Pick<ProjectEntity, 'name' | 'path' | 'root' | 'subdirectory' | 'targetBranch'>,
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
