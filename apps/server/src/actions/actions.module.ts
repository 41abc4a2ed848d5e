import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { GateModule } from '../gate/gate.module';
import { LifecycleModule } from '../lifecycle/lifecycle.module';
import { McpModule } from '../mcp/mcp.module';
import { PermissionsModule } from '../permissions/permissions.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { SandboxModule } from '../sandbox/sandbox.module';
import { SessionsModule } from '../sessions/sessions.module';
import { TelegramModule } from '../telegram/telegram.module';
import { ToolsModule } from '../tools/tools.module';
import { ValidationsModule } from '../validations/validations.module';
import { ActionApprovals } from './action-approvals';
import { ActionRecords } from './action-records';
import { ActionRegistry } from './action-registry';
import { ActionTools } from './action-tools';
import { ActionJob } from './action.job';
import { ActionsResolver } from './actions.resolver';
import { ActionsService } from './actions.service';
import { BridgeActions } from './built-in/bridge-actions';
import { CloseCommit } from './built-in/close-commit';
import { Publishing } from './built-in/publishing';
import { CommandActions } from './command-actions';

@Module({
  imports: [
    CheckpointsModule,
    GateModule,
    LifecycleModule,
    McpModule,
    PermissionsModule,
    ProjectsModule,
    QuestionsModule,
    SandboxModule,
    SessionsModule,
    TelegramModule,
    ToolsModule,
    ValidationsModule,
  ],
  providers: [
    ActionApprovals,
    ActionJob,
    ActionRecords,
    ActionRegistry,
    ActionTools,
    ActionsResolver,
    ActionsService,
    CommandActions,
    CloseCommit,
    Publishing,
    BridgeActions,
  ],
  exports: [ActionRegistry, CommandActions],
})
export class ActionsModule {}
