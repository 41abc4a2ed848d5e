import { Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { JournalAudit } from './journal-audit.model';
import { JournalAuditService } from './journal-audit.service';
import { ReceiptsService } from './receipts.service';

@Resolver(() => SessionModel)
export class ReceiptsResolver {
  constructor(
    private readonly receipts: ReceiptsService,
    private readonly audits: JournalAuditService,
  ) {}

  @Query(() => JournalAudit, {
    description: 'Verifies every hash chain, and compares the chains with the receipts.',
  })
  verifyJournal(): Promise<JournalAudit> {
    return this.audits.audit();
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'The signed receipt of its landing: a DSSE envelope.',
  })
  receipt(@Parent() session: SessionEntity): Promise<string | null> {
    return this.receipts.read(session);
  }
}
