import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { BackupsService } from './backup/backups.service';
import { CleanUpService } from './clean-up.service';
import { DiskService } from './disk.service';
import { JobRecordsService } from './job-records.service';
import { MaintenanceResolver } from './maintenance.resolver';
import { RetentionJob } from './retention.job';

@Module({
  imports: [CheckpointsModule, ProjectsModule, SessionsModule, ValidationsModule],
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
