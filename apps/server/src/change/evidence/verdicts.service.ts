import {
  countLines,
  evidenceVerdict,
  hasEnded,
  unnoticedPlaces,
  type CheckEvidence,
  type EvidenceVerdict,
  type LineEvidence,
  type ReceiptStatement,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionEntity } from '../../base/sessions/session.entity';
import { GateService, type Standing } from '../gate/gate.service';
import { ProofsService } from '../proofs/proofs.service';
import { ReportsService } from '../validations/reports.service';
import { ValidationsService } from '../validations/validations.service';
import { LinesService } from './lines/lines.service';

/** The one short account of the evidence, for every place where a person decides. */
@Injectable()
export class VerdictsService {
  constructor(
    private readonly gate: GateService,
    private readonly validations: ValidationsService,
    private readonly reports: ReportsService,
    private readonly proofs: ProofsService,
    private readonly lines: LinesService,
  ) {}

  async of(session: SessionEntity, known?: Standing): Promise<EvidenceVerdict & { lines: LineEvidence[] }> {
    const { assessment, trials, ...standing } = known ?? (await this.gate.show(session));
    const evidence = hasEnded(session.status)
      ? { ...standing.evidence, checks: await this.resultsOf(session) }
      : standing.evidence;
    let passedTests = 0;
    for (const { now, hasReport } of trials)
      if (now && hasReport) passedTests += await this.reports.passedIn(now);
    const lines = await this.lines.of(session, assessment, trials);
    const proof = await this.proofs.chief(session, assessment, trials);
    // Where no check names its tests, that no line was tried is no news.
    return {
      ...evidenceVerdict({ evidence, passedTests, proof, lines: passedTests > 0 ? lines : [] }),
      lines,
    };
  }

  /** What is still being tried when a change lands never will be. */
  async forReceipt(session: SessionEntity): Promise<ReceiptStatement['predicate']['evidence']> {
    const landed = Object.assign(new SessionEntity(), session, { status: 'LANDED' });
    const standing = await this.gate.evaluate(landed);
    const { text, lines } = await this.of(landed, standing);
    const { NOTICED, UNNOTICED, NOT_TRIED } = countLines(lines);
    return {
      verdict: text,
      flags: standing.evidence.flags.map(({ code, path }) => ({ code, path })),
      lines: { NOTICED, UNNOTICED, NOT_TRIED },
      unnoticed: unnoticedPlaces(lines),
    };
  }

  /** The gate asks whether results still count, as after a copied file has changed. For what has ended, they stand. */
  private async resultsOf(session: SessionEntity): Promise<CheckEvidence[]> {
    return (await this.validations.latestOn(session)).map(({ check, status, error }) => ({
      name: check ?? '',
      kind: 'CHECK',
      status,
      error,
      statusOnBase: null,
    }));
  }
}
