import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { DiffsModule } from '../diffs/diffs.module';
import { GateModule } from '../gate/gate.module';
import { ProjectsModule } from '../projects/projects.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { ExecService } from './exec.service';
import { FinalizeService } from './finalize.service';
import { LifecycleResolver } from './lifecycle.resolver';
import { NarrativeService } from './narrative.service';
import { SessionLogJob } from './session-log.job';
import { StartService } from './start.service';

@Module({
  imports: [
    CheckpointsModule,
    DiffsModule,
    GateModule,
    ProjectsModule,
    ReviewsModule,
    SessionsModule,
    ValidationsModule,
  ],
  providers: [ExecService, FinalizeService, LifecycleResolver, NarrativeService, SessionLogJob, StartService],
  exports: [FinalizeService, NarrativeService, StartService],
})
export class LifecycleModule {}
