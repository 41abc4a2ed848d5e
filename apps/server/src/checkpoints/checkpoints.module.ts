import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ChangesService } from './changes.service';
import { CheckpointsResolver } from './checkpoints.resolver';
import { CheckpointsService } from './checkpoints.service';
import { MergesService } from './merges.service';
import { PreparedWorkspaces } from './prepared-workspaces';
import { SideCheckpointsService } from './side-checkpoints.service';
import { WorkspacesService } from './workspaces.service';

@Module({
  imports: [ProjectsModule, SessionsModule],
  providers: [
    ChangesService,
    CheckpointsResolver,
    CheckpointsService,
    MergesService,
    PreparedWorkspaces,
    SideCheckpointsService,
    WorkspacesService,
  ],
  exports: [
    ChangesService,
    CheckpointsService,
    MergesService,
    PreparedWorkspaces,
    SideCheckpointsService,
    WorkspacesService,
  ],
})
export class CheckpointsModule {}
