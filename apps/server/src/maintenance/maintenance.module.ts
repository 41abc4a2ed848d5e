import { Module } from '@nestjs/common';
import { ActionsModule } from '../actions/actions.module';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ProjectsModule } from '../projects/projects.module';
import { ServicesModule } from '../services/services.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { BackupsService } from './backup/backups.service';
import { CleanUpService } from './clean-up.service';
import { DiskService } from './disk.service';
import { JobRecordsService } from './job-records.service';
import { MaintenanceResolver } from './maintenance.resolver';
import { RetentionJob } from './retention.job';

@Module({
  imports: [
    ActionsModule,
    CheckpointsModule,
    ProjectsModule,
    ServicesModule,
    SessionsModule,
    ValidationsModule,
  ],
  providers: [
    BackupsService,
    CleanUpService,
    DiskService,
    JobRecordsService,
    MaintenanceResolver,
    RetentionJob,
  ],
})
export class MaintenanceModule {}
