import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service';
import { ParkedAgents } from './parked-agents';
import { SettingsResolver } from './settings.resolver';
import { SettingsService } from './settings.service';

@Module({
  providers: [AgentsService, ParkedAgents, SettingsResolver, SettingsService],
  exports: [AgentsService, SettingsService],
})
export class SettingsModule {}
