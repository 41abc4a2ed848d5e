import type { CommitSummary } from '@countersign/workspace';
import { Args, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectModel } from '../../base/projects/project.model';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { BlameService } from './blame.service';
import { BlameBlock, CommitModel, FilesArgs, Provenance } from './provenance.model';
import { ProvenanceService } from './provenance.service';

@Resolver(() => SessionModel)
export class ProvenanceResolver {
  constructor(private readonly service: ProvenanceService) {}

  @ResolveField(() => Provenance, { description: 'Where its work came from, and who vouched for it.' })
  provenance(@Parent() session: SessionEntity): Promise<Provenance> {
    return this.service.of(session);
  }
}

@Resolver(() => ProjectModel)
export class BlameResolver {
  constructor(private readonly service: BlameService) {}

  @ResolveField(() => [String], {
    description: "Files on its target branch, from the repository's root; a page's worth at most.",
  })
  files(@Parent() project: ProjectEntity, @Args() { search }: FilesArgs): Promise<string[]> {
    return this.service.files(project, search);
  }

  @ResolveField(() => [BlameBlock], {
    description: 'Where each line of a file on its target branch came from.',
  })
  blame(
    @Parent() project: ProjectEntity,
    @Args('path', { type: () => String }) path: string,
  ): Promise<BlameBlock[]> {
    return this.service.blame(project, path);
  }
}

@Resolver(() => CommitModel)
export class CommitResolver {
  constructor(private readonly sessions: SessionsService) {}

  @ResolveField(() => SessionModel, {
    nullable: true,
    description:
      'The session that its trailer names, or that landed as it. Null when it came from elsewhere.',
  })
  async session(@Parent() { id, sessionId }: CommitSummary): Promise<SessionModel | null> {
    return sessionId === null ? this.sessions.landedAs(id) : this.sessions.find(sessionId);
  }
}
