import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { GateModule } from '../gate/gate.module';
import { LandingModule } from '../landing/landing.module';
import { QuestionsModule } from '../questions/questions.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ApprovalsResolver } from './approvals.resolver';
import { ApprovalsService } from './approvals.service';
import { LandingQuestions } from './landing-questions';

@Module({
  imports: [CheckpointsModule, GateModule, LandingModule, QuestionsModule, ReviewsModule, SessionsModule],
  providers: [ApprovalsResolver, ApprovalsService, LandingQuestions],
})
export class ApprovalsModule {}
