import { describeLines, narrate } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { ChangesService } from '../checkpoints/changes.service';
import { DiffsService } from '../diffs/diffs.service';
import { LinesService } from '../evidence/lines/lines.service';
import { ReviewsService, waivedCodes } from '../review/reviews.service';
import { ValidationsService } from '../validations/validations.service';

@Injectable()
export class NarrativeService implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly changes: ChangesService,
    private readonly diffs: DiffsService,
    private readonly validations: ValidationsService,
    private readonly reviews: ReviewsService,
    private readonly lines: LinesService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(SESSION_ENDED, async (lock) => {
      const session = lock.guard(await this.sessions.get(lock.id));
      if (session.summary === null)
        await this.sessions.update(session, { summary: { narrative: await this.of(session) } });
    });
  }

  async of(session: SessionEntity): Promise<string> {
    const { status, targetBranch, landedCommit, branch } = session;
    const narrative = narrate({
      status,
      targetBranch,
      landedCommit,
      branch,
      planSteps: (await this.notes.planSteps(session.id)).map((step) => step.title),
      files: (await this.diffs.of(session)).files,
      refusedBatches: (await this.changes.list(session.id)).filter((batch) => batch.error !== null).length,
      results: (await this.validations.latestOn(session)).map((one) => ({
        check: one.check ?? '',
        status: one.status,
      })),
      lines: (await this.lines.hasMarks(session)) ? describeLines(await this.lines.describe(session)) : '',
      waived: waivedCodes((await this.reviews.inForce(session))?.waivers ?? []),
    });
    return this.redaction.text(narrative);
  }
}
