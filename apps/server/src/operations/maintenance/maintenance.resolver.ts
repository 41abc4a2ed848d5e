import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { Pause } from '../../platform/jobs/pause';
import { BackupsService } from './backup/backups.service';
import { CleanUpService } from './clean-up.service';
import { DiskService } from './disk.service';
import { JobRecordsService } from './job-records.service';
import { JobInput, JobModel } from './job.model';
import { Backup, CleanUp, CleanUpInput, CreateBackupInput, DiskUse, PauseModel } from './maintenance.model';

@Resolver()
export class MaintenanceResolver {
  constructor(
    private readonly pauses: Pause,
    private readonly jobRecords: JobRecordsService,
    private readonly disk: DiskService,
    private readonly cleanUps: CleanUpService,
    private readonly backups: BackupsService,
  ) {}

  @Query(() => PauseModel, { nullable: true, description: 'Null unless everything is paused.' })
  pause(): Promise<PauseModel | null> {
    return this.pauses.state();
  }

  @Query(() => [JobModel], { description: 'Up to 200 jobs that are due and not done, stuck ones first.' })
  jobs(): Promise<JobModel[]> {
    return this.jobRecords.list();
  }

  @Query(() => DiskUse, { description: 'Measures the data folder.' })
  diskUse(): Promise<DiskUse> {
    return this.disk.use();
  }

  @Query(() => CleanUp, { description: 'What `cleanUp` would do.' })
  cleanUpPreview(@Args('input') input: CleanUpInput): Promise<CleanUp> {
    return this.cleanUps.cleanUp(input, 'preview');
  }

  @Mutation(() => PauseModel, {
    nullable: true,
    description: 'Keeps any turn, step, validation or landing from starting.',
  })
  async pauseEverything(): Promise<PauseModel | null> {
    await this.pauses.begin();
    return this.pauses.state();
  }

  @Mutation(() => PauseModel, { nullable: true, description: 'Ends the pause, and so returns null.' })
  async resumeEverything(): Promise<PauseModel | null> {
    await this.pauses.end();
    return this.pauses.state();
  }

  @Mutation(() => JobModel, {
    description: 'Replaces a job with a new one that is due now. Returns the old one.',
  })
  @Needs('ADMIN')
  retryJob(@Input() input: JobInput): Promise<JobModel> {
    return this.jobRecords.retry(input.jobId);
  }

  @Mutation(() => JobModel, {
    description:
      'Stops a job until it is retried, and asks what should become of its work. Returns it as it was.',
  })
  @Needs('ADMIN')
  cancelJob(@Input() input: JobInput): Promise<JobModel> {
    return this.jobRecords.cancel(input.jobId);
  }

  @Mutation(() => CleanUp, {
    description: 'Removes workspaces and check checkouts whose retention has passed.',
  })
  @Needs('ADMIN')
  cleanUp(@Input() input: CleanUpInput): Promise<CleanUp> {
    return this.cleanUps.cleanUp(input, 'remove');
  }

  @Mutation(() => Backup, {
    description: 'Writes the database, the checkpoints, the settings and the keys to one file.',
  })
  @Needs('ADMIN')
  createBackup(@Input() input: CreateBackupInput): Promise<Backup> {
    return this.backups.create(input.path);
  }
}
