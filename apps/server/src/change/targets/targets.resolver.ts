import { Args, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectModel } from '../../base/projects/project.model';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { SessionTargets } from './session-targets';
import { LagModel, SetSessionTargetInput, SyncTargetInput, TargetSync } from './target.model';
import { UpstreamsService } from './upstreams.service';

@Resolver(() => ProjectModel)
export class ProjectTargetResolver {
  constructor(private readonly upstreams: UpstreamsService) {}

  @Mutation(() => TargetSync, {
    description:
      'Fast-forwards a branch to its fetched upstream, and overwrites no uncommitted work. ' +
      'When both have commits of their own, it starts a session that merges them.',
  })
  syncTarget(@Input() input: SyncTargetInput): Promise<TargetSync> {
    return this.upstreams.sync(input);
  }

  @ResolveField(() => LagModel, { nullable: true, description: 'Set while a branch is behind its upstream.' })
  lag(
    @Parent() project: ProjectEntity,
    @Args('branch', { type: () => String, nullable: true, description: 'Default: the target branch.' })
    branch: string | null | undefined,
  ): Promise<LagModel | null> {
    return this.upstreams.lag(project, branch ?? project.targetBranch);
  }

  @ResolveField(() => String, {
    nullable: true,
    description:
      'The branch that its checkout is on, or HEAD when that is detached. Null without a checkout.',
  })
  checkedOutBranch(@Parent() project: ProjectEntity): Promise<string | null> {
    return this.upstreams.checkedOutBranch(project);
  }
}

@Resolver(() => SessionModel)
export class SessionTargetResolver {
  constructor(
    private readonly upstreams: UpstreamsService,
    private readonly targets: SessionTargets,
  ) {}

  @Mutation(() => SessionModel, {
    description:
      "Lands an open session's change on another branch, by that branch's rules and a new approval.",
  })
  setSessionTarget(@Input() input: SetSessionTargetInput): Promise<SessionModel> {
    return this.targets.set(input);
  }

  @ResolveField(() => LagModel, {
    nullable: true,
    description:
      'Set while it is open, its target is behind the upstream, and it does not merge that itself.',
  })
  targetLag(@Parent() session: SessionEntity): Promise<LagModel | null> {
    return this.upstreams.lagBehind(session);
  }
}
