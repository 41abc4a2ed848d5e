import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module';
import { BaseModule } from '../base/base.module';
import { ChangeModule } from '../change/change.module';
import { OutsideModule } from '../outside/outside.module';
import { RecordModule } from '../record/record.module';
import { WorkModule } from '../work/work.module';
import { DeletionsService } from './erasure/deletions.service';
import { ErasedRefs } from './erasure/erased-refs';
import { Eraser } from './erasure/eraser';
import { ErasureResolver } from './erasure/erasure.resolver';
import { Rows } from './erasure/rows';
import { Sweeper } from './erasure/sweeper';
import { BackupsService } from './maintenance/backup/backups.service';
import { CleanUpService } from './maintenance/clean-up.service';
import { DiskService } from './maintenance/disk.service';
import { JobQuestions } from './maintenance/job-questions';
import { JobRecordsService } from './maintenance/job-records.service';
import { JobSubjects } from './maintenance/job-subjects';
import { MaintenanceResolver } from './maintenance/maintenance.resolver';
import { RetentionJob } from './maintenance/retention.job';
import { ActivityService } from './monitoring/activity.service';
import { CheckFigureResolver, FigureResolver } from './monitoring/figures.resolver';
import { HealthService } from './monitoring/health.service';
import { MetricsController } from './monitoring/metrics.controller';
import { MetricsService } from './monitoring/metrics.service';
import { MonitoringResolver } from './monitoring/monitoring.resolver';
import { StatisticsDays } from './monitoring/statistics-days';
import { StatisticsService } from './monitoring/statistics.service';
import { ProjectChanges } from './projects/project-changes';
import { ProjectLifeResolver } from './projects/project-life.resolver';
import { Relocations } from './projects/relocations';

/** Is it healthy? */
@Module({
  imports: [BaseModule, ChangeModule, AgentsModule, RecordModule, WorkModule, OutsideModule],
  controllers: [MetricsController],
  providers: [
    ActivityService,
    BackupsService,
    CleanUpService,
    DeletionsService,
    DiskService,
    ErasedRefs,
    Eraser,
    ErasureResolver,
    HealthService,
    JobQuestions,
    JobRecordsService,
    JobSubjects,
    MaintenanceResolver,
    MetricsService,
    MonitoringResolver,
    FigureResolver,
    CheckFigureResolver,
    ProjectChanges,
    ProjectLifeResolver,
    Relocations,
    RetentionJob,
    Rows,
    StatisticsDays,
    StatisticsService,
    Sweeper,
  ],
})
export class OperationsModule {}
