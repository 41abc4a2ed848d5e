import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { DiffsService } from '../diffs/diffs.service';
import { Damage, Repair } from './damage.model';
import { DamageService, describeDamage } from './damage.service';
import { RepairsService } from './repairs.service';
import { StoreAudit } from './store-audit';

@Resolver(() => SessionModel)
export class DamageResolver {
  constructor(
    private readonly service: DamageService,
    private readonly diffs: DiffsService,
    private readonly repairs: RepairsService,
    private readonly audit: StoreAudit,
  ) {}

  @Mutation(() => [Damage], {
    description: "Reads all of this server's stores, sets aside what is corrupt, and says what is lost.",
  })
  findDamage(): Promise<Damage[]> {
    return this.audit.run();
  }

  @Mutation(() => Repair, {
    description: "Takes a damaged session's files from the database, its workspace or an earlier checkpoint.",
  })
  repairSession(@Input() input: SessionInput): Promise<Repair> {
    return this.repairs.repair(input.sessionId);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'Set when its files can no longer be read, with the next step. Its diff is then empty.',
  })
  async damage(@Parent() session: SessionEntity): Promise<string | null> {
    if (session.deletedAt === null && !this.service.isKnown(session)) {
      // A failure here has the session examined, and this asked again.
      const { store } = await this.diffs.of(session);
      await store.objects.read([session.commit]);
    }
    return this.service.isKnown(session) ? describeDamage(session) : null;
  }
}
