import { Module } from '@nestjs/common';
import { AssessmentsModule } from '../assessments/assessments.module';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { ProofQueue } from './proof-queue';
import { ProofsResolver } from './proofs.resolver';
import { ProofsService } from './proofs.service';

@Module({
  imports: [AssessmentsModule, ProjectsModule, SessionsModule, ValidationsModule],
  providers: [ProofQueue, ProofsResolver, ProofsService],
  exports: [ProofsService],
})
export class ProofsModule {}
