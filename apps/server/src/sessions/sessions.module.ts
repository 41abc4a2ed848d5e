import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { NotesService } from './notes.service';
import { SessionsResolver } from './sessions.resolver';
import { SessionsService } from './sessions.service';

@Module({
  imports: [ProjectsModule],
  providers: [NotesService, SessionsResolver, SessionsService],
  exports: [NotesService, SessionsService],
})
export class SessionsModule {}
