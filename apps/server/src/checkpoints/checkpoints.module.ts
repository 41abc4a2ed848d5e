import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ChangesService } from './changes.service';
import { CheckpointsResolver } from './checkpoints.resolver';
import { CheckpointsService } from './checkpoints.service';
import { MergesService } from './merges.service';
import { PreparedWorkspaces } from './prepared-workspaces';
import { WorkspacesService } from './workspaces.service';

@Module({
  imports: [ProjectsModule, SessionsModule],
  providers: [
    ChangesService,
    CheckpointsResolver,
    CheckpointsService,
    MergesService,
    PreparedWorkspaces,
    WorkspacesService,
  ],
  exports: [ChangesService, CheckpointsService, MergesService, PreparedWorkspaces, WorkspacesService],
})
export class CheckpointsModule {}
