import { Args, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { ForgesService } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectModel } from '../../base/projects/project.model';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import type { RequirementEntity } from '../../work/requirements/requirement.entity';
import { AddRequirementInput } from '../../work/requirements/requirement.input';
import { RequirementModel } from '../../work/requirements/requirement.model';
import type { RunEntity } from '../../work/runs/run.entity';
import { StartRunInput } from '../../work/runs/run.input';
import { RunModel } from '../../work/runs/run.model';
import { ForgeSetup } from './forge-setup';
import { AddForgeInput, ForgeTestModel, ProjectForgeModel, PullRequestModel } from './forge.model';
import { IssuesService } from './issues.service';
import { PullRequestsService } from './pull-requests.service';

const ISSUE = { type: () => String, description: "The issue's number or URL." };

@Resolver(() => ProjectModel)
export class ForgesResolver {
  constructor(
    private readonly forges: ForgesService,
    private readonly setup: ForgeSetup,
    private readonly issues: IssuesService,
  ) {}

  @ResolveField(() => ProjectForgeModel, {
    nullable: true,
    description: 'Null when it has no remote on another machine.',
  })
  forge(@Parent() project: ProjectEntity): Promise<ProjectForgeModel | null> {
    // A project whose folder has gone says so elsewhere.
    return this.forges.describe(project).catch(() => null);
  }

  @Mutation(() => ForgeTestModel, { description: 'Adds a forge to config.yml, and tries its token.' })
  @Needs('ADMIN')
  addForge(@Input() input: AddForgeInput): Promise<ForgeTestModel> {
    return this.setup.add(input);
  }

  @Mutation(() => [ForgeTestModel], { description: 'Tries the token of each forge in config.yml.' })
  @Needs('ADMIN')
  testForges(): Promise<ForgeTestModel[]> {
    return this.setup.testAll();
  }

  @Mutation(() => RunModel, {
    description:
      "Starts a run on an issue of the project's forge. The goal may be empty, and is added to the issue's text.",
  })
  startRunFromIssue(@Args('issue', ISSUE) issue: string, @Input() input: StartRunInput): Promise<RunEntity> {
    return this.issues.startRun(issue, input);
  }

  @Mutation(() => RequirementModel, {
    description:
      "Adds an issue of the project's forge as a requirement. The source may be empty, and is added to the issue's text.",
  })
  addRequirementFromIssue(
    @Args('issue', ISSUE) issue: string,
    @Input() input: AddRequirementInput,
  ): Promise<RequirementEntity> {
    return this.issues.addRequirement(issue, input);
  }
}

@Resolver(() => SessionModel)
export class PullRequestResolver {
  constructor(private readonly pullRequests: PullRequestsService) {}

  @ResolveField(() => PullRequestModel, { nullable: true, description: 'Null until one is opened for it.' })
  pullRequest(@Parent() session: SessionEntity): Promise<PullRequestModel | null> {
    return this.pullRequests.describe(session);
  }
}
