import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { SandboxResolver } from './sandbox.resolver';
import { SandboxService } from './sandbox.service';

@Module({
  imports: [ProjectsModule, SessionsModule],
  providers: [SandboxResolver, SandboxService],
  exports: [SandboxService],
})
export class SandboxModule {}
