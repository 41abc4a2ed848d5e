import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { GrantsService } from './grants.service';
import { PermissionRulesService } from './permission-rules.service';
import { PermissionsResolver } from './permissions.resolver';
import { PermissionsService } from './permissions.service';

@Module({
  imports: [ProjectsModule, QuestionsModule],
  providers: [GrantsService, PermissionRulesService, PermissionsResolver, PermissionsService],
  exports: [PermissionsService],
})
export class PermissionsModule {}
