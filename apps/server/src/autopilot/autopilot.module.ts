import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { DebtModule } from '../debt/debt.module';
import { FeedbackModule } from '../feedback/feedback.module';
import { GateModule } from '../gate/gate.module';
import { LandingModule } from '../landing/landing.module';
import { LifecycleModule } from '../lifecycle/lifecycle.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { RolesModule } from '../roles/roles.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { WorkPackagesModule } from '../work-packages/work-packages.module';
import { AutopilotJob } from './autopilot.job';
import { AutopilotResolver } from './autopilot.resolver';
import { ChunkDecisions } from './chunk-decisions';
import { ChunkRunner } from './chunk-runner';
import { ChunkTurns } from './chunk-turns';
import { FinalReviews } from './final-reviews';
import { PackageRunner } from './package-runner';
import { PackageSessions } from './package-sessions';
import { Readings } from './readings';
import { StopQuestions } from './stop-questions';

@Module({
  imports: [
    CheckpointsModule,
    ConversationsModule,
    DebtModule,
    FeedbackModule,
    GateModule,
    LandingModule,
    LifecycleModule,
    ProjectsModule,
    QuestionsModule,
    ReviewsModule,
    RolesModule,
    SessionsModule,
    ValidationsModule,
    WorkPackagesModule,
  ],
  providers: [
    AutopilotJob,
    AutopilotResolver,
    ChunkDecisions,
    ChunkRunner,
    ChunkTurns,
    FinalReviews,
    PackageRunner,
    PackageSessions,
    Readings,
    StopQuestions,
  ],
})
export class AutopilotModule {}
