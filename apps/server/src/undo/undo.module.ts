import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { DiffsModule } from '../diffs/diffs.module';
import { LifecycleModule } from '../lifecycle/lifecycle.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProofsModule } from '../proofs/proofs.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { UndoResolver } from './undo.resolver';
import { UndoService } from './undo.service';

@Module({
  imports: [
    CheckpointsModule,
    DiffsModule,
    LifecycleModule,
    ProjectsModule,
    ProofsModule,
    SessionsModule,
    ValidationsModule,
  ],
  providers: [UndoService, UndoResolver],
  exports: [UndoService],
})
export class UndoModule {}
