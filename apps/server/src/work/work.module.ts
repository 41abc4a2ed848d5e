import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module';
import { BaseModule } from '../base/base.module';
import { ChangeModule } from '../change/change.module';
import { RecordModule } from '../record/record.module';
import { Advancer } from './advancer';
import { ChangeRequestsService } from './follow-ups/change-requests.service';
import { FeedbackResolver } from './follow-ups/feedback.resolver';
import { FollowUpEndJob } from './follow-ups/follow-up-end.job';
import { FollowUpsService } from './follow-ups/follow-ups.service';
import { HandOversService } from './follow-ups/hand-overs.service';
import { AutopilotJob } from './packages/autopilot/autopilot.job';
import { ChunkDecisions } from './packages/autopilot/chunk-decisions';
import { ChunkRunner } from './packages/autopilot/chunk-runner';
import { ChunkTurns } from './packages/autopilot/chunk-turns';
import { FinalReviews } from './packages/autopilot/final-reviews';
import { PackageRunner } from './packages/autopilot/package-runner';
import { PackageSessions } from './packages/autopilot/package-sessions';
import { StopQuestions } from './packages/autopilot/stop-questions';
import { ChunkFactsService } from './packages/chunk-facts.service';
import { ChunkFieldsResolver } from './packages/chunk-fields.resolver';
import { ChunksService } from './packages/chunks.service';
import { PackageControlsService } from './packages/controls.service';
import { DebtResolver } from './packages/debt/debt.resolver';
import { DebtService } from './packages/debt/debt.service';
import { DefinitionsService } from './packages/definitions.service';
import { SessionDeliveryResolver } from './packages/delivery.resolver';
import { OutcomesService } from './packages/outcomes.service';
import { PackageFieldsResolver } from './packages/package-fields.resolver';
import { ProjectionsService } from './packages/projections.service';
import { PromptsService } from './packages/prompts.service';
import { WorkPackagesResolver } from './packages/work-packages.resolver';
import { WorkPackagesService } from './packages/work-packages.service';
import { RequirementAdvanceJob } from './requirements/advance.job';
import { RequirementDecisions } from './requirements/decisions.service';
import { PlannedWork } from './requirements/planned-work.service';
import { RequirementPrompts } from './requirements/prompts.service';
import { RequirementFieldsResolver } from './requirements/requirement-fields.resolver';
import {
  PackageRequirementResolver,
  QuestionRequirementResolver,
  RunRequirementResolver,
} from './requirements/requirement-links.resolver';
import { RequirementsResolver } from './requirements/requirements.resolver';
import { RequirementsService } from './requirements/requirements.service';
import { AdvanceJob } from './runs/advance.job';
import { AttemptsService } from './runs/attempts.service';
import { CheckFeedbackService } from './runs/check-feedback.service';
import { RunControlsService } from './runs/controls.service';
import { EndingsService } from './runs/endings.service';
import { ExecuteJob } from './runs/execute.job';
import { FactGoals } from './runs/fact-goals';
import { PlanVetter } from './runs/plan-vetter';
import { Planner } from './runs/planner';
import { PlansResolver, StepsResolver } from './runs/plans.resolver';
import { PlansService } from './runs/plans.service';
import { ProposalsResolver } from './runs/proposals.resolver';
import { RunQuestions } from './runs/run-questions';
import { RunReader } from './runs/run-reader';
import { RunTurns } from './runs/run-turns';
import { RunsResolver, SessionRunsResolver } from './runs/runs.resolver';
import { RunsService } from './runs/runs.service';
import { StartRunService } from './runs/start-run.service';
import { StepOutputService } from './runs/step-output.service';
import { StepRunner } from './runs/step-runner';
import { StepsService } from './runs/steps.service';
import { WorkProvenance } from './work-provenance';

const PROVIDERS = [
  AdvanceJob,
  Advancer,
  AttemptsService,
  AutopilotJob,
  ChangeRequestsService,
  CheckFeedbackService,
  ChunkDecisions,
  ChunkFactsService,
  ChunkFieldsResolver,
  ChunkRunner,
  ChunkTurns,
  ChunksService,
  DebtResolver,
  DebtService,
  DefinitionsService,
  EndingsService,
  ExecuteJob,
  FactGoals,
  FeedbackResolver,
  FinalReviews,
  FollowUpEndJob,
  FollowUpsService,
  HandOversService,
  OutcomesService,
  PackageControlsService,
  PackageFieldsResolver,
  PackageRequirementResolver,
  PackageRunner,
  PackageSessions,
  PlanVetter,
  PlannedWork,
  Planner,
  PlansResolver,
  PlansService,
  ProjectionsService,
  PromptsService,
  ProposalsResolver,
  QuestionRequirementResolver,
  RequirementAdvanceJob,
  RequirementDecisions,
  RequirementFieldsResolver,
  RequirementPrompts,
  RequirementsResolver,
  RequirementsService,
  RunControlsService,
  RunQuestions,
  RunReader,
  RunRequirementResolver,
  RunTurns,
  RunsResolver,
  RunsService,
  SessionDeliveryResolver,
  SessionRunsResolver,
  StartRunService,
  StepOutputService,
  StepRunner,
  StepsResolver,
  StepsService,
  StopQuestions,
  WorkPackagesResolver,
  WorkPackagesService,
  WorkProvenance,
];

/** What comes next? */
@Module({
  imports: [BaseModule, ChangeModule, AgentsModule, RecordModule],
  providers: PROVIDERS,
  exports: PROVIDERS,
})
export class WorkModule {}
