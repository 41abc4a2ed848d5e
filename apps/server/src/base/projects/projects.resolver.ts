import { distinctName } from '@countersign/core';
import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { readOnce } from '../../platform/database/batched-reads';
import { Input } from '../../platform/graphql/schema-kit';
import type { ProjectEntity } from './project.entity';
import { AddProjectInput, ProjectModel, ProjectRulesModel } from './project.model';
import { ProjectsService } from './projects.service';
import { RulesService } from './rules.service';

@Resolver(() => ProjectModel)
export class ProjectsResolver {
  constructor(
    private readonly service: ProjectsService,
    private readonly rulesService: RulesService,
  ) {}

  @Query(() => [ProjectModel], { description: 'Every project, oldest first.' })
  projects(): Promise<ProjectModel[]> {
    return this.service.list();
  }

  @Query(() => ProjectModel, { nullable: true, description: 'One project.' })
  project(@Args('id', { type: () => ID }) id: string): Promise<ProjectModel | null> {
    return this.service.find(id);
  }

  @Mutation(() => ProjectModel, {
    description:
      'Adds a project. A folder that is one already gives that project, unless another target is named.',
  })
  @Needs('ADMIN')
  addProject(@Input() input: AddProjectInput): Promise<ProjectModel> {
    return this.service.add(input);
  }

  @ResolveField(() => String, { description: 'Its name, and where it is if another project has the same.' })
  async label(@Parent() project: ProjectEntity): Promise<string> {
    return distinctName(project, await readOnce('projects', () => this.service.list()));
  }

  @ResolveField(() => ProjectRulesModel, { description: 'The rules in force.' })
  rules(@Parent() project: ProjectEntity): Promise<ProjectRulesModel> {
    return this.rulesService.describe(project);
  }
}
