import { Args, Query, Resolver } from '@nestjs/graphql';
import { RolePromptModel, RolePromptsArgs } from './role.model';
import { RolesService } from './roles.service';

@Resolver()
export class RolesResolver {
  constructor(private readonly service: RolesService) {}

  @Query(() => [RolePromptModel], { description: "The roles' prompts in a project." })
  rolePrompts(@Args() args: RolePromptsArgs): Promise<RolePromptModel[]> {
    return this.service.list(args);
  }
}
