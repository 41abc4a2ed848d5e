import { Module } from '@nestjs/common';
import { AgentTokensModule } from '../agent-tokens/agent-tokens.module';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { PermissionsModule } from '../permissions/permissions.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { SandboxModule } from '../sandbox/sandbox.module';
import { SessionsModule } from '../sessions/sessions.module';
import { SettingsModule } from '../settings/settings.module';
import { ToolsModule } from '../tools/tools.module';
import { ValidationsModule } from '../validations/validations.module';
import { ConversationsResolver, SessionConversationsResolver, TurnsResolver } from './conversations.resolver';
import { ConversationsService } from './conversations.service';
import { DelegateTool } from './delegate.tool';
import { TranscriptsService } from './transcripts.service';
import { TurnDirectories } from './turn-directories';
import { TurnHooks } from './turn-hooks';
import { TurnHosts } from './turn-hosts';
import { TurnRecords } from './turn-records';
import { TurnRunner } from './turn-runner';
import { TurnJob } from './turn.job';
import { TurnsService } from './turns.service';

@Module({
  imports: [
    AgentTokensModule,
    CheckpointsModule,
    PermissionsModule,
    ProjectsModule,
    QuestionsModule,
    SandboxModule,
    SessionsModule,
    SettingsModule,
    ToolsModule,
    ValidationsModule,
  ],
  providers: [
    ConversationsResolver,
    ConversationsService,
    SessionConversationsResolver,
    DelegateTool,
    TranscriptsService,
    TurnDirectories,
    TurnHooks,
    TurnHosts,
    TurnJob,
    TurnRecords,
    TurnRunner,
    TurnsResolver,
    TurnsService,
  ],
  exports: [ConversationsService, SettingsModule, TurnsService],
})
export class ConversationsModule {}
