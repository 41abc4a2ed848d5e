import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module';
import { DebtResolver } from './debt.resolver';
import { DebtService } from './debt.service';

@Module({
  imports: [ProjectsModule],
  providers: [DebtResolver, DebtService],
  exports: [DebtService],
})
export class DebtModule {}
