import { Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { ProjectsService } from '../projects/projects.service';
import { SandboxGrantsService, titleOfWish } from './sandbox-grants.service';
import { GrantSandboxInput, RevokeSandboxGrantInput, SandboxGrantModel } from './sandbox.model';
import { SandboxService } from './sandbox.service';

@Resolver(() => SandboxGrantModel)
export class SandboxGrantsResolver {
  constructor(
    private readonly projects: ProjectsService,
    private readonly sandbox: SandboxService,
    private readonly grants: SandboxGrantsService,
  ) {}

  @Query(() => [SandboxGrantModel], {
    description: 'What admins have allowed beyond the sandbox, oldest first.',
  })
  sandboxGrants(): Promise<SandboxGrantModel[]> {
    return this.grants.list();
  }

  @Needs('ADMIN')
  @Mutation(() => [SandboxGrantModel], {
    description: "Grants the variables and folders that a project's rules ask for now. Returns what is new.",
  })
  async grantSandbox(@Input() { projectId }: GrantSandboxInput): Promise<SandboxGrantModel[]> {
    return this.sandbox.grantRules(await this.projects.get(projectId));
  }

  @Needs('ADMIN')
  @Mutation(() => SandboxGrantModel, { description: 'Takes a grant back, so that it is asked again.' })
  revokeSandboxGrant(@Input() { grantId }: RevokeSandboxGrantInput): Promise<SandboxGrantModel> {
    return this.grants.revoke(grantId);
  }

  @ResolveField(() => String, { description: 'What commands may do, as the end of a sentence.' })
  title(@Parent() grant: SandboxGrantModel): string {
    return titleOfWish(grant);
  }
}
