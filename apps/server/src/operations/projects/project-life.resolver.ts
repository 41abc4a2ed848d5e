import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectModel, SetTargetBranchInput } from '../../base/projects/project.model';
import { isLost } from '../../base/projects/stores.service';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { ProjectChanges, versionOfProject } from './project-changes';
import { SetProjectInput } from './project-life.model';

@Resolver(() => ProjectModel)
export class ProjectLifeResolver {
  constructor(private readonly changes: ProjectChanges) {}

  @Mutation(() => ProjectModel, {
    description:
      'Retargets or relocates a project. Its sessions and memories stay with it. ' +
      'Work under way keeps its own target, unless that branch is gone, as after a rename.',
  })
  @Needs('ADMIN')
  setProject(@Input() input: SetProjectInput): Promise<ProjectModel> {
    return this.changes.set(input);
  }

  @Mutation(() => ProjectModel, {
    description: 'Changes the branch that new sessions start from and land on, as `setProject` does.',
  })
  @Needs('ADMIN')
  setTargetBranch(@Input() input: SetTargetBranchInput): Promise<ProjectModel> {
    return this.changes.set(input);
  }

  @ResolveField(() => String, { description: 'Changes with its path and its target branch.' })
  version(@Parent() project: ProjectEntity): string {
    return versionOfProject(project);
  }

  @ResolveField(() => Boolean, { description: 'Whether its repository is no longer where it was.' })
  lost(@Parent() project: ProjectEntity): boolean {
    return isLost(project);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'Why its repository or its target branch cannot be read, with the next step.',
  })
  problem(@Parent() project: ProjectEntity): Promise<string | null> {
    return this.changes.problemOf(project);
  }
}
