import { optionLabel, optionWarning, QUESTION_TOPICS } from '@countersign/core';
import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { SessionModel } from '../sessions/session.model';
import { SessionsService } from '../sessions/sessions.service';
import { AnswersService } from './answers.service';
import type { QuestionEntity } from './question.entity';
import {
  AnswerQuestionInput,
  QuestionConnection,
  QuestionModel,
  QuestionsArgs,
  TopicModel,
} from './question.model';
import { QuestionsService } from './questions.service';

@Resolver(() => QuestionModel)
export class QuestionsResolver {
  constructor(
    private readonly service: QuestionsService,
    private readonly answers: AnswersService,
    private readonly sessions: SessionsService,
  ) {}

  @Query(() => QuestionModel, { nullable: true, description: 'One question.' })
  question(@Args('id', { type: () => ID }) id: string): Promise<QuestionModel | null> {
    return this.service.find(id);
  }

  @Query(() => QuestionConnection, { description: 'Questions, the most urgent first and then the oldest.' })
  questions(@Args() args: QuestionsArgs): Promise<QuestionConnection> {
    return this.service.list(args);
  }

  @Mutation(() => QuestionModel, {
    description:
      'CONFLICT when it has an answer, STALE when it was withdrawn. Approving a landing also starts it.',
  })
  answerQuestion(@Input() input: AnswerQuestionInput): Promise<QuestionModel> {
    return this.answers.answer(input);
  }

  @ResolveField(() => TopicModel, { description: 'What its topic means.' })
  about(@Parent() { topic }: QuestionEntity): TopicModel {
    return { lands: false, ...QUESTION_TOPICS[topic] };
  }

  @ResolveField(() => [String], { description: 'Its options as a button says them, in the same order.' })
  optionLabels(@Parent() { topic, options }: QuestionEntity): string[] {
    return options.map((option) => optionLabel(topic, option));
  }

  @ResolveField(() => [String], {
    nullable: 'items',
    description: 'What each option ends for good, in the same order. Null for one that ends nothing.',
  })
  optionWarnings(@Parent() { topic, options }: QuestionEntity): (string | null)[] {
    return options.map((option) => optionWarning(topic, option));
  }

  @ResolveField(() => SessionModel, { nullable: true, description: 'The session that it belongs to.' })
  async session(@Parent() { sessionId }: QuestionEntity): Promise<SessionModel | null> {
    return sessionId === null ? null : this.sessions.get(sessionId);
  }
}
