import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Input } from '../platform/graphql/schema-kit';
import type { SessionEntity } from '../sessions/session.entity';
import { SessionInput } from '../sessions/session.input';
import { SessionModel } from '../sessions/session.model';
import { UndoPreview } from './undo.model';
import { UndoService } from './undo.service';

@Resolver(() => SessionModel)
export class UndoResolver {
  constructor(private readonly service: UndoService) {}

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
    return this.service.undoneBy(session.id);
  }

  @ResolveField(() => SessionModel, {
    nullable: true,
    description: 'The session that takes it back, under way or landed.',
  })
  undo(@Parent() session: SessionEntity): Promise<SessionModel | null> {
    return this.service.undoOf(session.id);
  }
}
