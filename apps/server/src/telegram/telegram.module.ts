import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module';
import { MemoryModule } from '../memory/memory.module';
import { NotificationsModule } from '../notifications/notifications.module';
import { QuestionsModule } from '../questions/questions.module';
import { RunsModule } from '../runs/runs.module';
import { SettingsModule } from '../settings/settings.module';
import { WorkPackagesModule } from '../work-packages/work-packages.module';
import { BotHandlers } from './bot-handlers';
import { ChatCommands } from './chat-commands';
import { TelegramBridge } from './telegram-bridge';
import { TelegramChannel } from './telegram-channel';
import { TelegramUsersService } from './telegram-users.service';
import { TelegramResolver } from './telegram.resolver';

@Module({
  imports: [
    AccountsModule,
    MemoryModule,
    NotificationsModule,
    QuestionsModule,
    RunsModule,
    SettingsModule,
    WorkPackagesModule,
  ],
  providers: [
    BotHandlers,
    ChatCommands,
    TelegramBridge,
    TelegramChannel,
    TelegramResolver,
    TelegramUsersService,
  ],
  exports: [TelegramBridge],
})
export class TelegramModule {}
