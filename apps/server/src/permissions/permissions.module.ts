import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { GrantsService } from './grants.service';
import { PermissionsResolver } from './permissions.resolver';
import { PermissionsService } from './permissions.service';

@Module({
  imports: [ProjectsModule, QuestionsModule],
  providers: [GrantsService, PermissionsResolver, PermissionsService],
  exports: [PermissionsService],
})
export class PermissionsModule {}
