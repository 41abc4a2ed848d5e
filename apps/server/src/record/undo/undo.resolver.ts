import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Input } from '../../platform/graphql/schema-kit';
import { UndoPreview } from './undo.model';
import { UndoService } from './undo.service';

@Resolver(() => SessionModel)
export class UndoResolver {
  constructor(
    private readonly service: UndoService,
    private readonly sessions: SessionsService,
  ) {}

  @Query(() => UndoPreview, {
    description: 'What undoing a landed session would run into. It changes nothing.',
  })
  undoPreview(@Args('sessionId', { type: () => ID }) sessionId: string): Promise<UndoPreview> {
    return this.service.preview(sessionId);
  }

  @Mutation(() => SessionModel, {
    description:
      'Starts a session that takes a landed one back, and queues its checks. It needs approval like any other.',
  })
  undoSession(@Input() input: SessionInput): Promise<SessionModel> {
    return this.service.start(input.sessionId);
  }

  @ResolveField(() => SessionModel, { nullable: true, description: 'The session that it takes back.' })
  undoes(@Parent() session: SessionEntity): Promise<SessionModel | null> {
    return this.sessions.undoneBy(session.id);
  }

  @ResolveField(() => SessionModel, {
    nullable: true,
    description: 'The session that takes it back, under way or landed.',
  })
  undo(@Parent() session: SessionEntity): Promise<SessionModel | null> {
    return this.service.undoOf(session.id);
  }
}
