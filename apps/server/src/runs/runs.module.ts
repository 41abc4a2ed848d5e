import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { GateModule } from '../gate/gate.module';
import { LifecycleModule } from '../lifecycle/lifecycle.module';
import { PermissionsModule } from '../permissions/permissions.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProvenanceModule } from '../provenance/provenance.module';
import { QuestionsModule } from '../questions/questions.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ToolsModule } from '../tools/tools.module';
import { ValidationsModule } from '../validations/validations.module';
import { AdvanceJob } from './advance.job';
import { AttemptsService } from './attempts.service';
import { CheckFeedbackService } from './check-feedback.service';
import { ControlsService } from './controls.service';
import { EndingsService } from './endings.service';
import { ExecuteJob } from './execute.job';
import { FactGoals } from './fact-goals';
import { PlanReviewer } from './plan-reviewer';
import { Planner } from './planner';
import { PlansResolver, StepsResolver } from './plans.resolver';
import { PlansService } from './plans.service';
import { ProposalsResolver } from './proposals.resolver';
import { Referrals } from './referrals';
import { RunEvents } from './run-events';
import { RunProvenance } from './run-provenance';
import { RunQuestions } from './run-questions';
import { RunReader } from './run-reader';
import { RunTurns } from './run-turns';
import { RunsResolver, SessionRunsResolver } from './runs.resolver';
import { RunsService } from './runs.service';
import { StartRunService } from './start-run.service';
import { StepOutputService } from './step-output.service';
import { StepRunner } from './step-runner';
import { StepsService } from './steps.service';

@Module({
  imports: [
    CheckpointsModule,
    ConversationsModule,
    GateModule,
    LifecycleModule,
    PermissionsModule,
    ProjectsModule,
    ProvenanceModule,
    QuestionsModule,
    SessionsModule,
    ToolsModule,
    ValidationsModule,
  ],
  providers: [
    AdvanceJob,
    AttemptsService,
    CheckFeedbackService,
    ControlsService,
    EndingsService,
    ExecuteJob,
    FactGoals,
    PlanReviewer,
    Planner,
    PlansResolver,
    ProposalsResolver,
    StepsResolver,
    PlansService,
    Referrals,
    RunEvents,
    RunProvenance,
    RunQuestions,
    RunReader,
    RunTurns,
    RunsResolver,
    SessionRunsResolver,
    RunsService,
    StartRunService,
    StepOutputService,
    StepRunner,
    StepsService,
  ],
  exports: [
    CheckFeedbackService,
    ControlsService,
    PlansService,
    Referrals,
    RunsService,
    StartRunService,
    StepsService,
  ],
})
export class RunsModule {}
