import { Module } from '@nestjs/common';
import { DiffsModule } from '../diffs/diffs.module';
import { ProjectsModule } from '../projects/projects.module';
import { AssessmentsService } from './assessments.service';

@Module({
  imports: [DiffsModule, ProjectsModule],
  providers: [AssessmentsService],
  exports: [AssessmentsService],
})
export class AssessmentsModule {}
