import { Module } from '@nestjs/common';
import { ProjectsResolver } from './projects.resolver';
import { ProjectsService } from './projects.service';
import { RulesService } from './rules.service';
import { StoresService } from './stores.service';

@Module({
  providers: [ProjectsResolver, ProjectsService, RulesService, StoresService],
  exports: [ProjectsService, RulesService, StoresService],
})
export class ProjectsModule {}
