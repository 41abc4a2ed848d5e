import { Args, ID, Int, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { AgentCalls } from './agent-calls';
import type { TurnEntity } from './conversation.entity';
import {
  AgentUsageModel,
  ConversationModel,
  ConversationsArgs,
  ModelUsageModel,
  SteerTurnInput,
  TurnModel,
} from './conversation.model';
import { ConversationsService } from './conversations.service';
import { TranscriptModel } from './transcript.model';
import { TranscriptsService } from './transcripts.service';
import { TurnsService } from './turns.service';

@Resolver(() => ConversationModel)
export class ConversationsResolver {
  constructor(
    private readonly service: ConversationsService,
    private readonly transcripts: TranscriptsService,
  ) {}

  @Query(() => ConversationModel, { nullable: true, description: 'One conversation.' })
  conversation(@Args('id', { type: () => ID }) id: string): Promise<ConversationModel | null> {
    return this.service.find(id);
  }

  @Query(() => [ConversationModel], { description: 'Conversations, oldest first. Give at least one id.' })
  conversations(@Args() filter: ConversationsArgs): Promise<ConversationModel[]> {
    return this.service.list(filter);
  }

  @ResolveField(() => [TurnModel], { description: 'Its turns, oldest first.' })
  turns(@Parent() { id }: ConversationModel): Promise<TurnModel[]> {
    return this.service.turnsOf(id);
  }

  @ResolveField(() => AgentUsageModel, { description: 'What its turns have used.' })
  usage(@Parent() { id }: ConversationModel): Promise<AgentUsageModel> {
    return this.service.usage({ conversationId: id });
  }

  @ResolveField(() => TranscriptModel, { description: 'What was said and done, redacted.' })
  transcript(
    @Parent() { id }: ConversationModel,
    @Args('offset', { type: () => Int, defaultValue: 0 }) offset: number,
  ): Promise<TranscriptModel> {
    return this.transcripts.read(id, offset);
  }
}

@Resolver(() => TurnModel)
export class TurnsResolver {
  constructor(
    private readonly turns: TurnsService,
    private readonly calls: AgentCalls,
  ) {}

  @Mutation(() => TurnModel, { description: 'Stops an agent and keeps its work.' })
  cancelTurn(@Args('id', { type: () => ID }) id: string): Promise<TurnModel> {
    return this.turns.cancel(id);
  }

  @Mutation(() => TurnModel, { description: 'The agent reads it before its next step.' })
  steerTurn(@Input() { turnId, text }: SteerTurnInput): Promise<TurnModel> {
    return this.turns.steer(turnId, text);
  }

  @ResolveField(() => AgentUsageModel, { description: 'What it has used so far.' })
  usage(@Parent() turn: TurnEntity): AgentUsageModel {
    return turn;
  }

  @ResolveField(() => [ModelUsageModel], { description: 'The same for each model that served it, in order.' })
  usageByModel(@Parent() { id }: TurnEntity): Promise<ModelUsageModel[]> {
    return this.calls.byModel(id);
  }
}

@Resolver(() => SessionModel)
export class SessionConversationsResolver {
  constructor(private readonly service: ConversationsService) {}

  @ResolveField(() => [ConversationModel], { description: 'Its conversations with agents, oldest first.' })
  conversations(@Parent() { id }: SessionModel): Promise<ConversationModel[]> {
    return this.service.list({ sessionId: id });
  }
}
