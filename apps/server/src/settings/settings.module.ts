import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service';
import { SettingsService } from './settings.service';

@Module({
  providers: [AgentsService, SettingsService],
  exports: [AgentsService, SettingsService],
})
export class SettingsModule {}
