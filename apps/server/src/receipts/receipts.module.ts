import { Module } from '@nestjs/common';
import { LandingModule } from '../landing/landing.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProvenanceModule } from '../provenance/provenance.module';
import { SessionsModule } from '../sessions/sessions.module';
import { JournalAuditService } from './journal-audit.service';
import { ReceiptsResolver } from './receipts.resolver';
import { ReceiptsService } from './receipts.service';
import { SharedKey } from './shared-key';

@Module({
  imports: [LandingModule, ProjectsModule, ProvenanceModule, SessionsModule],
  providers: [JournalAuditService, ReceiptsService, ReceiptsResolver, SharedKey],
})
export class ReceiptsModule {}
