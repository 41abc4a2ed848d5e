import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { PermissionsModule } from '../permissions/permissions.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { SandboxModule } from '../sandbox/sandbox.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { AskOperatorTool } from './built-in/ask-operator-tool';
import { ReadingTools } from './built-in/reading-tools';
import { RunChecksTool } from './built-in/run-checks-tool';
import { WritingTools } from './built-in/writing-tools';
import { McpTools } from './mcp/mcp-tools';
import { ReadSkillTool } from './skills/read-skill-tool';
import { SkillsResolver } from './skills/skills.resolver';
import { SkillsService } from './skills/skills.service';
import { ToolRegistry } from './tool-registry';
import { ToolsResolver } from './tools.resolver';
import { ToolsService } from './tools.service';

@Module({
  imports: [
    CheckpointsModule,
    PermissionsModule,
    ProjectsModule,
    QuestionsModule,
    SandboxModule,
    SessionsModule,
    ValidationsModule,
  ],
  providers: [
    ReadingTools,
    WritingTools,
    RunChecksTool,
    AskOperatorTool,
    ReadSkillTool,
    SkillsResolver,
    SkillsService,
    McpTools,
    ToolRegistry,
    ToolsResolver,
    ToolsService,
  ],
  exports: [McpTools, SkillsService, ToolsService],
})
export class ToolsModule {}
