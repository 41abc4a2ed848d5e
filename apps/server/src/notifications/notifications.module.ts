import { Module } from '@nestjs/common';
import { QuestionsModule } from '../questions/questions.module';
import { RunsModule } from '../runs/runs.module';
import { Announcer } from './announcer';
import { NotificationsResolver } from './notifications.resolver';
import { NotificationsService } from './notifications.service';
import { Outbox } from './outbox';
import { Webhooks } from './webhooks';

@Module({
  imports: [QuestionsModule, RunsModule],
  providers: [Announcer, NotificationsResolver, NotificationsService, Outbox, Webhooks],
  exports: [NotificationsService, Outbox],
})
export class NotificationsModule {}
