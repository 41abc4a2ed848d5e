import path from 'node:path';
import { CountersignError, shortId } from '@countersign/core';
import { isGitUrl } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { ServerConfig } from '../../platform/server-config';
import { setCommand } from './project-hints';
import { localSource, type ProjectSource, remoteSource } from './project-source';
import { ProjectEntity, RepositoryEntity } from './project.entity';
import type { AddProjectInput } from './project.model';
import { isLost, StoresService } from './stores.service';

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
    const source = await this.sourceAt(input.path);
    const known = (): Promise<ProjectEntity | null> =>
      this.database.repository(ProjectEntity).findOneBy({ path: source.place.path });
    const project = await known();
    if (project && (input.targetBranch ?? project.targetBranch) !== project.targetBranch) {
      throw new CountersignError(
        'CONFLICT',
        `${project.path} is a project already, and lands on ${project.targetBranch}. ` +
          `Change that with ${setCommand(project, '--target BRANCH')}, or with Edit on the Projects page.`,
      );
    }
    if (project) return project;

    const { targetBranch, ...identity } = await source.inspect(input.targetBranch ?? null);
    await this.refuseIfMoved(source, targetBranch);
    return this.database.transaction(async () => {
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [identity.location]);
      return (await known()) ?? this.insert(identity, { ...source.place, targetBranch });
    });
  }

  async sourceAt(named: string): Promise<ProjectSource> {
    return isGitUrl(named) ? remoteSource(named) : this.folderSource(named);
  }

  /** A second project would leave the sessions and memories of the first behind, unnoticed. */
  private async refuseIfMoved(source: ProjectSource, branch: string): Promise<void> {
    if (source.place.url !== null) return;
    for (const lost of (await this.list()).filter(isLost)) {
      // One whose store is beyond reading must not keep every other folder from being added.
      const bases = await this.stores.bases(lost).catch(() => []);
      if (!(await source.holdsAny(bases, branch))) continue;
      throw new CountersignError(
        'CONFLICT',
        `${source.place.root} holds the history of ${lost.name}, which is no longer at ${lost.root}. ` +
          `Bring its sessions and memories along with ${setCommand(lost, '--path DIR')}, ` +
          `or start afresh after \`countersign project remove ${shortId(lost.id)}\`.`,
      );
    }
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
