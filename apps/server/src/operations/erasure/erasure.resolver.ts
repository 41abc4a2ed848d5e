import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectModel } from '../../base/projects/project.model';
import { SessionInput } from '../../base/sessions/session.input';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { DeletionsService } from './deletions.service';
import { Deletion, Holdings, RemoveProjectInput } from './erasure.model';

@Resolver(() => ProjectModel)
export class ErasureResolver {
  constructor(private readonly deletions: DeletionsService) {}

  @Mutation(() => Deletion, {
    description:
      "Erases an ended session's content for good, with its git objects and the memories that it gave rise to. " +
      'The journal still verifies.',
  })
  @Needs('ADMIN')
  deleteSession(@Input() input: SessionInput): Promise<Deletion> {
    return this.deletions.deleteSession(input.sessionId);
  }

  @Mutation(() => Deletion, {
    description:
      'Erases a project for good, with all its work and its memories. The repository is not touched.',
  })
  @Needs('ADMIN')
  removeProject(@Input() input: RemoveProjectInput): Promise<Deletion> {
    return this.deletions.removeProject(input);
  }

  @ResolveField(() => Holdings, { description: 'What `removeProject` would erase.' })
  holdings(@Parent() project: ProjectEntity): Promise<Holdings> {
    return this.deletions.holdings(project);
  }
}
