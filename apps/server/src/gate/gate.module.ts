import { Module } from '@nestjs/common';
import { AssessmentsModule } from '../assessments/assessments.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProofsModule } from '../proofs/proofs.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { ValidationsModule } from '../validations/validations.module';
import { GateResolver } from './gate.resolver';
import { GateService } from './gate.service';

@Module({
  imports: [AssessmentsModule, ProjectsModule, ProofsModule, ReviewsModule, ValidationsModule],
  providers: [GateResolver, GateService],
  exports: [GateService],
})
export class GateModule {}
