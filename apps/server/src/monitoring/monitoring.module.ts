import { Module } from '@nestjs/common';
import { NotificationsModule } from '../notifications/notifications.module';
import { ServicesModule } from '../services/services.module';
import { SettingsModule } from '../settings/settings.module';
import { TelegramModule } from '../telegram/telegram.module';
import { ToolsModule } from '../tools/tools.module';
import { ActivityService } from './activity.service';
import { HealthService } from './health.service';
import { MetricsController } from './metrics.controller';
import { MetricsService } from './metrics.service';
import { MonitoringResolver } from './monitoring.resolver';
import { StatisticsService } from './statistics.service';

@Module({
  imports: [NotificationsModule, ServicesModule, SettingsModule, TelegramModule, ToolsModule],
  controllers: [MetricsController],
  providers: [ActivityService, HealthService, MetricsService, MonitoringResolver, StatisticsService],
})
export class MonitoringModule {}
