import { permissionRules, type PermissionRule } from '@countersign/core';
import { refStamp } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { ServerConfig } from '../platform/server-config';
import { RepositoryEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import { RulesService, type Rules } from '../projects/rules.service';

export interface RulesInForce {
  rules: PermissionRule[];
  /** Why countersign.yml cannot be read, and what to do. */
  fault: string | null;
}

/** Gathers the rules of both files. Every tool call needs them, so git runs only when the target has moved. */
@Injectable()
export class PermissionRulesService {
  private readonly latest = new Map<string, { stamp: string; rules: Rules }>();

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
  ) {}

  async inForce(projectId: string): Promise<RulesInForce> {
    const { config, fault } = await this.onTarget(projectId);
    return {
      rules: [
        ...permissionRules('config.yml', this.config.settings.permissions),
        ...permissionRules('countersign.yml', config.permissions),
      ],
      fault: fault && `${fault.message} ${fault.nextAction}`,
    };
  }

  private async onTarget(projectId: string): Promise<Rules> {
    const project = await this.projects.get(projectId);
    const repositories = this.database.repository(RepositoryEntity);
    const { location } = await repositories.findOneByOrFail({ id: project.repositoryId });
    const stamp = await refStamp(location, project.targetBranch);
    const key = `${project.id} ${project.targetBranch}`;
    const known = this.latest.get(key);
    if (known?.stamp === stamp) return known.rules;
    const rules = await this.rules.inForce(project);
    if (stamp !== null && !rules.fault) this.latest.set(key, { stamp, rules });
    return rules;
  }
}
