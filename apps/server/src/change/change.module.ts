import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { BaseModule } from '../base/base.module';
import { ChangesService } from './checkpoints/changes.service';
import { CheckpointsResolver } from './checkpoints/checkpoints.resolver';
import { CheckpointsService } from './checkpoints/checkpoints.service';
import { LeftBehindResolver } from './checkpoints/left-behind.resolver';
import { MergesService } from './checkpoints/merges.service';
import { PreparedWorkspaces } from './checkpoints/prepared-workspaces';
import { SideCheckpointsService } from './checkpoints/side-checkpoints.service';
import { TargetsService } from './checkpoints/targets.service';
import { WorkspacesService } from './checkpoints/workspaces.service';
import { ConflictsResolver, GateStagesResolver } from './conflicts/conflicts.resolver';
import { ConflictsService } from './conflicts/conflicts.service';
import { SessionDiffResolver, DiffResolver } from './diffs/diffs.resolver';
import { DiffsService } from './diffs/diffs.service';
import { ImageController } from './diffs/image.controller';
import { PatchController } from './diffs/patch.controller';
import { ReadableResolver } from './diffs/readable.resolver';
import { EVIDENCE_PROVIDERS } from './evidence/evidence.providers';
import { AssessmentsService } from './gate/assessments.service';
import { FlagsService } from './gate/flags.service';
import { GateResolver } from './gate/gate.resolver';
import { GateService } from './gate/gate.service';
import { Lander } from './landing/lander';
import { LandingRequests } from './landing/landing-requests';
import { LandingRoutes } from './landing/landing-routes';
import { LandingResolver } from './landing/landing.resolver';
import { LandingsService } from './landing/landings.service';
import { LookAhead } from './landing/look-ahead';
import { ExecService } from './lifecycle/exec.service';
import { FinalizeService } from './lifecycle/finalize.service';
import { LifecycleResolver } from './lifecycle/lifecycle.resolver';
import { NarrativeService } from './lifecycle/narrative.service';
import { SessionLogJob } from './lifecycle/session-log.job';
import { StartService } from './lifecycle/start.service';
import { ProofsResolver } from './proofs/proofs.resolver';
import { ProofsService } from './proofs/proofs.service';
import { ApprovalsResolver } from './review/approvals.resolver';
import { ApprovalsService } from './review/approvals.service';
import { CommentPlaces } from './review/comment-places';
import { CommentsResolver, DiffCommentsResolver } from './review/comments.resolver';
import { CommentsService } from './review/comments.service';
import { LandingQuestions } from './review/landing-questions';
import { RequestersService } from './review/requesters.service';
import { ReviewsResolver } from './review/reviews.resolver';
import { ReviewsService } from './review/reviews.service';
import { DamageInterceptor } from './damage/damage.interceptor';
import { DamageResolver } from './damage/damage.resolver';
import { DamageService } from './damage/damage.service';
import { RepairsService } from './damage/repairs.service';
import { StoreAudit } from './damage/store-audit';
import { FastForwards } from './targets/fast-forwards';
import { SessionTargets } from './targets/session-targets';
import { ProjectTargetResolver, SessionTargetResolver } from './targets/targets.resolver';
import { UpstreamsService } from './targets/upstreams.service';
import { BaselinesService } from './validations/baselines.service';
import { ChecksService } from './validations/checks.service';
import { GrantedChecksJob } from './validations/granted-checks.job';
import { HookEditsService } from './validations/hook-edits.service';
import { OutputService } from './validations/output.service';
import { ReportsResolver, TestReportResolver } from './validations/reports.resolver';
import { ReportsService } from './validations/reports.service';
import { SetupService } from './validations/setup.service';
import { SurroundingsService } from './validations/surroundings.service';
import { ValidationExecutor } from './validations/validation-executor';
import { ValidationQueue } from './validations/validation-queue';
import { ValidationJob } from './validations/validation.job';
import { ValidationsResolver, SessionValidationsResolver } from './validations/validations.resolver';
import { ValidationsService } from './validations/validations.service';
import { WorkspaceSetupService } from './validations/workspace-setup.service';

const PROVIDERS = [
  ApprovalsResolver,
  ApprovalsService,
  AssessmentsService,
  BaselinesService,
  ChangesService,
  CheckpointsResolver,
  CheckpointsService,
  ChecksService,
  CommentPlaces,
  CommentsResolver,
  CommentsService,
  ConflictsResolver,
  ConflictsService,
  DiffCommentsResolver,
  DiffResolver,
  DiffsService,
  ...EVIDENCE_PROVIDERS,
  ExecService,
  DamageResolver,
  DamageService,
  FastForwards,
  FinalizeService,
  FlagsService,
  GateResolver,
  GateService,
  GateStagesResolver,
  GrantedChecksJob,
  HookEditsService,
  Lander,
  LookAhead,
  LandingQuestions,
  LandingRequests,
  LandingResolver,
  LandingRoutes,
  LandingsService,
  LeftBehindResolver,
  LifecycleResolver,
  MergesService,
  NarrativeService,
  OutputService,
  PreparedWorkspaces,
  ProjectTargetResolver,
  ProofsResolver,
  ProofsService,
  ReadableResolver,
  ReportsResolver,
  ReportsService,
  RequestersService,
  ReviewsResolver,
  ReviewsService,
  SessionDiffResolver,
  SessionLogJob,
  SessionTargetResolver,
  SessionTargets,
  SessionValidationsResolver,
  SetupService,
  SideCheckpointsService,
  StartService,
  RepairsService,
  StoreAudit,
  TargetsService,
  TestReportResolver,
  UpstreamsService,
  SurroundingsService,
  ValidationExecutor,
  ValidationJob,
  ValidationQueue,
  ValidationsResolver,
  ValidationsService,
  WorkspaceSetupService,
  WorkspacesService,
];

/** May this land? */
@Module({
  imports: [BaseModule],
  controllers: [ImageController, PatchController],
  providers: [...PROVIDERS, { provide: APP_INTERCEPTOR, useClass: DamageInterceptor }],
  exports: PROVIDERS,
})
export class ChangeModule {}
