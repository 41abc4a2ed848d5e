import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module';
import { BaseModule } from '../base/base.module';
import { ChangeModule } from '../change/change.module';
import { BlameService } from './provenance/blame.service';
import { BlameResolver, CommitResolver, ProvenanceResolver } from './provenance/provenance.resolver';
import { ProvenanceService } from './provenance/provenance.service';
import { JournalAuditService } from './receipts/journal-audit.service';
import { LandingJob } from './receipts/landing.job';
import { ReceiptsResolver } from './receipts/receipts.resolver';
import { ReceiptsService } from './receipts/receipts.service';
import { SharedKey } from './receipts/shared-key';
import { DeliveriesService } from './undo/deliveries.service';
import { UndoResolver } from './undo/undo.resolver';
import { UndoService } from './undo/undo.service';

const PROVIDERS = [
  BlameResolver,
  BlameService,
  CommitResolver,
  DeliveriesService,
  JournalAuditService,
  LandingJob,
  ProvenanceResolver,
  ProvenanceService,
  ReceiptsResolver,
  ReceiptsService,
  SharedKey,
  UndoResolver,
  UndoService,
];

/** What happened, and how is it undone? */
@Module({
  imports: [BaseModule, ChangeModule, AgentsModule],
  providers: PROVIDERS,
  exports: PROVIDERS,
})
export class RecordModule {}
