import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { GateModule } from '../gate/gate.module';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { Lander } from './lander';
import { LandingJob } from './landing.job';
import { LandingResolver } from './landing.resolver';
import { LandingsService } from './landings.service';

@Module({
  imports: [CheckpointsModule, GateModule, ProjectsModule, SessionsModule, ValidationsModule],
  providers: [Lander, LandingJob, LandingResolver, LandingsService],
  exports: [Lander, LandingsService],
})
export class LandingModule {}
