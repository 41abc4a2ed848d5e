import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { ProjectsModule } from '../projects/projects.module';
import { SessionsModule } from '../sessions/sessions.module';
import { AccessGuard } from './access.guard';
import { AgentTokensResolver } from './agent-tokens.resolver';
import { AgentTokensService } from './agent-tokens.service';
import { GrantsService } from './grants.service';

@Module({
  imports: [ProjectsModule, SessionsModule],
  providers: [AgentTokensResolver, AgentTokensService, GrantsService, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: [AgentTokensService, GrantsService],
})
export class AgentTokensModule {}
