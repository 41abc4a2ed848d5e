import { Args, ID, Query, Resolver } from '@nestjs/graphql';
import { SkillCatalogModel } from './skill.model';
import { SkillsService } from './skills.service';

@Resolver(() => SkillCatalogModel)
export class SkillsResolver {
  constructor(private readonly service: SkillsService) {}

  @Query(() => SkillCatalogModel, {
    description: "The skills on a project's target branch and in the data folder.",
  })
  skills(@Args('projectId', { type: () => ID }) projectId: string): Promise<SkillCatalogModel> {
    return this.service.describe(projectId);
  }
}
