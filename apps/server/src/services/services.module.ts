import { Module } from '@nestjs/common';
import { ActionsModule } from '../actions/actions.module';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { McpModule } from '../mcp/mcp.module';
import { ProjectsModule } from '../projects/projects.module';
import { SandboxModule } from '../sandbox/sandbox.module';
import { SessionsModule } from '../sessions/sessions.module';
import { TelegramModule } from '../telegram/telegram.module';
import { ValidationsModule } from '../validations/validations.module';
import { ScreenshotsController } from './screenshots.controller';
import { ScreenshotsService } from './screenshots.service';
import { ServiceActions } from './service-actions';
import { ServiceCommands } from './service-commands';
import { ServicesResolver } from './services.resolver';
import { ServicesService } from './services.service';
import { SharedServices } from './shared-services';

@Module({
  imports: [
    ActionsModule,
    CheckpointsModule,
    ConversationsModule,
    McpModule,
    ProjectsModule,
    SandboxModule,
    SessionsModule,
    TelegramModule,
    ValidationsModule,
  ],
  controllers: [ScreenshotsController],
  providers: [
    SharedServices,
    ScreenshotsService,
    ServiceActions,
    ServiceCommands,
    ServicesResolver,
    ServicesService,
  ],
  exports: [ServicesService],
})
export class ServicesModule {}
