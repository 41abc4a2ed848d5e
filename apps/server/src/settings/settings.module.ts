import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service';
import { SettingsResolver } from './settings.resolver';
import { SettingsService } from './settings.service';

@Module({
  providers: [AgentsService, SettingsResolver, SettingsService],
  exports: [AgentsService, SettingsService],
})
export class SettingsModule {}
