import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { SessionDiffResolver, DiffResolver } from './diffs.resolver';
import { DiffsService } from './diffs.service';
import { ImageController } from './image.controller';
import { PatchController } from './patch.controller';

@Module({
  imports: [CheckpointsModule, ProjectsModule, SessionsModule],
  controllers: [ImageController, PatchController],
  providers: [SessionDiffResolver, DiffResolver, DiffsService],
  exports: [DiffsService],
})
export class DiffsModule {}
