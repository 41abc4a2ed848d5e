import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module';
import { AnswersService } from './answers.service';
import { QuestionsResolver } from './questions.resolver';
import { QuestionsService } from './questions.service';

@Module({
  imports: [SessionsModule],
  providers: [AnswersService, QuestionsResolver, QuestionsService],
  exports: [AnswersService, QuestionsService],
})
export class QuestionsModule {}
