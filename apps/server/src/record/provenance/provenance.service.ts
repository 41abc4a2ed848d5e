import { Injectable } from '@nestjs/common';
import { ConversationsService } from '../../agents/conversations/conversations.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { ReviewsService } from '../../change/review/reviews.service';
import { ValidationsService } from '../../change/validations/validations.service';
import type { Provenance } from './provenance.model';

type Source = (session: SessionEntity) => Promise<Partial<Pick<Provenance, 'origins' | 'verdicts'>>>;

/** One account of a session's work, for receipts and for `why`. */
@Injectable()
export class ProvenanceService {
  private readonly sources: Source[] = [];

  constructor(
    private readonly validations: ValidationsService,
    private readonly reviews: ReviewsService,
    private readonly conversations: ConversationsService,
  ) {}

  /** For a feature that drives sessions. Call it in `onModuleInit`. */
  addSource(source: Source): void {
    this.sources.push(source);
  }

  async of(session: SessionEntity): Promise<Provenance> {
    const review = await this.reviews.inForce(session);
    const approval = review?.decision === 'APPROVED' ? review : null;
    const more = [];
    // A higher feature registers later, and knows of the larger piece of work.
    for (const source of this.sources.toReversed()) more.push(await source(session));
    return {
      origins: more.flatMap(({ origins = [] }) => origins),
      agents: await this.conversations.contributors(session.id),
      checks: (await this.validations.latestOn(session)).map(({ check, command, status }) => ({
        name: check ?? '',
        command,
        status,
      })),
      verdicts: more.flatMap(({ verdicts = [] }) => verdicts),
      waivers: approval?.waivers.map((waiver) => ({ ...waiver, reason: approval.reason ?? '' })) ?? [],
      approver: approval?.reviewer ?? null,
    };
  }
}
