import { Module } from '@nestjs/common';
import { AssessmentsModule } from '../assessments/assessments.module';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ProjectsModule } from '../projects/projects.module';
import { SandboxModule } from '../sandbox/sandbox.module';
import { SessionsModule } from '../sessions/sessions.module';
import { BaselinesService } from './baselines.service';
import { ChecksService } from './checks.service';
import { HookEditsService } from './hook-edits.service';
import { OutputService } from './output.service';
import { ReportsResolver, TestReportResolver } from './reports.resolver';
import { ReportsService } from './reports.service';
import { SetupService } from './setup.service';
import { ValidationExecutor } from './validation-executor';
import { ValidationQueue } from './validation-queue';
import { ValidationJob } from './validation.job';
import { ValidationsResolver, SessionValidationsResolver } from './validations.resolver';
import { ValidationsService } from './validations.service';
import { WorkspaceSetupService } from './workspace-setup.service';

@Module({
  imports: [AssessmentsModule, CheckpointsModule, ProjectsModule, SandboxModule, SessionsModule],
  providers: [
    BaselinesService,
    ChecksService,
    HookEditsService,
    OutputService,
    ReportsResolver,
    ReportsService,
    SetupService,
    TestReportResolver,
    ValidationExecutor,
    ValidationQueue,
    ValidationJob,
    ValidationsResolver,
    SessionValidationsResolver,
    ValidationsService,
    WorkspaceSetupService,
  ],
  exports: [
    ChecksService,
    OutputService,
    ReportsService,
    SetupService,
    ValidationQueue,
    ValidationExecutor,
    ValidationsService,
    WorkspaceSetupService,
  ],
})
export class ValidationsModule {}
