import path from 'node:path';
import { CountersignError, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { ProjectSource } from '../../base/projects/project-source';
import { ProjectEntity, RepositoryEntity } from '../../base/projects/project.entity';
import { projectAggregate, ProjectsService } from '../../base/projects/projects.service';
import { isLost, StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { LandingsService } from '../../change/landing/landings.service';
import { Database } from '../../platform/database/database';
import { updateRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';

type Place = ProjectSource['place'];

/** Sessions, memories and the store know a project by its id, so they follow by themselves. */
@Injectable()
export class Relocations {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly landings: LandingsService,
  ) {}

  /** The other projects of the same checkout move along. */
  async move(project: ProjectEntity, named: string, branch: string): Promise<void> {
    const source = await this.projects.sourceAt(named);
    if (source.place.path === project.path) return;
    const { location, objectFormat } = await source.inspect(branch);
    const bases = await this.stores.bases(project);
    const repositories = this.database.repository(RepositoryEntity);
    const repository = await repositories.findOneByOrFail({ id: project.repositoryId });
    if (
      objectFormat !== repository.objectFormat ||
      (bases.length > 0 && !(await source.holdsAny(bases, branch)))
    ) {
      throw conflict(
        `${source.place.root} is another repository: it has none of the commits that ${project.name} knows. ` +
          'Add it as a project of its own, or name the project that moved.',
      );
    }
    await this.database.transaction(async () => {
      await this.database.query('SELECT pg_advisory_xact_lock(hashtext($1))', [location]);
      const all = await this.projects.list();
      const moves =
        source.place.root === project.root
          ? [await this.withinCheckout(project, source.place)]
          : await this.withCheckout(project, source.place, all);
      const there = await this.database.repository(RepositoryEntity).findOneBy({ location });
      requireFree(project, moves, all, there);
      if (location !== repository.location) requireNoneLeft(project, all);
      for (const [moved, place] of moves) await this.place(moved, place);
      await updateRecord(this.database.repository(RepositoryEntity), repository, { location });
    });
  }

  private async withinCheckout(project: ProjectEntity, place: Place): Promise<[ProjectEntity, Place]> {
    const open = await this.database
      .repository(SessionEntity)
      .findOneBy({ projectId: project.id, endedAt: IsNull() });
    if (!open) return [project, place];
    throw conflict(`Session ${shortId(open.id)} works in the old folder. Land or cancel it, then try again.`);
  }

  private async withCheckout(
    { repositoryId, root }: ProjectEntity,
    place: Place,
    all: readonly ProjectEntity[],
  ): Promise<[ProjectEntity, Place][]> {
    const moving = all.filter((each) => each.repositoryId === repositoryId && each.root === root);
    // A landing whose repository has gone waits for just this, to find out how it ended.
    const [landing] = moving.every(isLost) ? [] : await this.landings.active({ repositoryId });
    if (landing)
      throw conflict(`Session ${shortId(landing.sessionId)} is landing. Try again when it has ended.`);
    return moving.map((each) => [each, placeUnder(place, each)]);
  }

  private async place(project: ProjectEntity, place: Place): Promise<void> {
    await this.journal.record(projectAggregate(project.id), {
      type: 'project.relocated',
      summary: `Moved from ${project.path} to ${place.path}.`,
    });
    await updateRecord(this.database.repository(ProjectEntity), project, place);
  }
}

/** The project's own folder, in the repository that the place is in. */
function placeUnder({ url, root, ...named }: Place, { name, subdirectory }: ProjectEntity): Place {
  if (subdirectory === named.subdirectory) return { ...named, url, root };
  if (url !== null)
    return { name, url, root, subdirectory, path: subdirectory ? `${url}#${subdirectory}` : url };
  const folder = path.join(root, subdirectory);
  return { name: path.basename(folder), url, root, subdirectory, path: folder };
}

function requireFree(
  { repositoryId }: ProjectEntity,
  moves: readonly [ProjectEntity, Place][],
  all: readonly ProjectEntity[],
  there: RepositoryEntity | null,
): void {
  const occupant = all.find(
    (other) =>
      moves.some(([moved, place]) => place.path === other.path && moved.id !== other.id) ||
      (other.repositoryId === there?.id && there.id !== repositoryId),
  );
  if (!occupant) return;
  throw conflict(
    `${occupant.path} is a project already. Remove it with \`countersign project remove ${shortId(occupant.id)}\`, then try again.`,
  );
}

/** Projects in the worktrees of one repository share a store, so they cannot end up in two repositories. */
function requireNoneLeft({ repositoryId, root }: ProjectEntity, all: readonly ProjectEntity[]): void {
  const checkouts = all.filter((each) => each.repositoryId === repositoryId);
  const left = checkouts.find((each) => each.root !== root && !isLost(each));
  if (!left || checkouts.some(isLost)) return;
  throw conflict(
    `${left.path} is a project in another worktree of the old repository. Remove that project first.`,
  );
}

function conflict(message: string): CountersignError {
  return new CountersignError('CONFLICT', message);
}
