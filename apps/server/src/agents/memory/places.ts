import { NO_PROJECT, type Place } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';

/** A project never leaves its repository, so each is looked up once. */
@Injectable()
export class Places {
  private readonly known = new Map<string, Place>();

  constructor(private readonly projects: ProjectsService) {}

  async of(projectId: string | null | undefined): Promise<Place> {
    if (projectId == null) return NO_PROJECT;
    const known = this.known.get(projectId);
    if (known) return known;
    const project = await this.projects.get(projectId);
    const place = { projectId: project.id, repositoryId: project.repositoryId };
    this.known.set(project.id, place);
    return place;
  }
}
