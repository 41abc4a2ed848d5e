import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { AccessGuard } from './access.guard';
import { AgentTokensResolver } from './agent-tokens.resolver';
import { AgentTokensService } from './agent-tokens.service';
import { ReachService } from './reach.service';

@Module({
  imports: [ProjectsModule, SessionsModule],
  providers: [
    AgentTokensResolver,
    AgentTokensService,
    ReachService,
    { provide: APP_GUARD, useClass: AccessGuard },
  ],
  exports: [AgentTokensService, ReachService],
})
export class AgentTokensModule {}
