import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { RolesResolver } from './roles.resolver';
import { RolesService } from './roles.service';

@Module({
  imports: [ProjectsModule],
  providers: [RolesResolver, RolesService],
  exports: [RolesService],
})
export class RolesModule {}
