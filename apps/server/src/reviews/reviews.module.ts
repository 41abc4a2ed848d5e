import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { RequestersService } from './requesters.service';
import { ReviewsResolver } from './reviews.resolver';
import { ReviewsService } from './reviews.service';

@Module({
  imports: [CheckpointsModule, ProjectsModule, SessionsModule],
  providers: [RequestersService, ReviewsResolver, ReviewsService],
  exports: [ReviewsService],
})
export class ReviewsModule {}
