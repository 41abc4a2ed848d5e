import { Module } from '@nestjs/common';
import { AgentTokensModule } from '../agent-tokens/agent-tokens.module';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { DiffsModule } from '../diffs/diffs.module';
import { GateModule } from '../gate/gate.module';
import { LifecycleModule } from '../lifecycle/lifecycle.module';
import { PermissionsModule } from '../permissions/permissions.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ToolsModule } from '../tools/tools.module';
import { ValidationsModule } from '../validations/validations.module';
import { AgentChangesService } from './agent-changes.service';
import { AgentChecksService } from './agent-checks.service';
import { AgentQuestionsService } from './agent-questions.service';
import { McpTools } from './mcp-tools';
import { McpController } from './mcp.controller';
import { SessionReports } from './session-reports';
import { SessionTools } from './session-tools';
import { UnplannedWork } from './unplanned-work';

@Module({
  imports: [
    AgentTokensModule,
    CheckpointsModule,
    DiffsModule,
    GateModule,
    LifecycleModule,
    PermissionsModule,
    ProjectsModule,
    QuestionsModule,
    SessionsModule,
    ToolsModule,
    ValidationsModule,
  ],
  controllers: [McpController],
  providers: [
    AgentChangesService,
    AgentChecksService,
    AgentQuestionsService,
    McpTools,
    SessionReports,
    SessionTools,
    UnplannedWork,
  ],
  exports: [McpTools, SessionReports, UnplannedWork],
})
export class McpModule {}
