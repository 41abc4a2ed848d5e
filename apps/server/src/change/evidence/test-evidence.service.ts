import {
  disarmedFlags,
  expectationFlags,
  PROOF_NAME,
  vanishedFlags,
  type CheckEvidence,
  type Evidence,
  type Flag,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { Memo } from '../../platform/memo';
import type { Assessment } from '../gate/assessments.service';
import { ProofsService } from '../proofs/proofs.service';
import { ReportsService, resultKey } from '../validations/reports.service';
import { FlakesService } from './flakes.service';
import { LinesService } from './lines/lines.service';
import { dueTrials, resultOf, type CheckTrials } from './trial';
import { TrialsService } from './trials.service';

const AWAITED = { kind: 'PROOF', error: null, statusOnBase: null } as const;

export interface TestEvidence extends Pick<Evidence, 'checks' | 'flags' | 'unproved' | 'unnoticed'> {
  trials: readonly CheckTrials[];
}

/** What the further runs of a session's checks tell the gate. */
@Injectable()
export class TestEvidenceService {
  private readonly flagsByRuns = new Memo<Flag[]>(500);

  constructor(
    private readonly reports: ReportsService,
    private readonly trials: TrialsService,
    private readonly proofs: ProofsService,
    private readonly flakes: FlakesService,
    private readonly lines: LinesService,
  ) {}

  async of(session: SessionEntity, assessment: Assessment): Promise<TestEvidence> {
    const trials = await this.trials.of(session, assessment);
    const checks: CheckEvidence[] = [];
    const flags: Flag[] = [];
    for (const one of trials) {
      if (one.now) flags.push(...(await this.flakes.flags(one.now)));
      if (!one.isAwaited) continue;
      // The gate waits from the moment the check passes, whether or not the trials have been queued by then.
      const open = dueTrials(one).filter((trial) => !resultOf(trial));
      const name = open.some((trial) => trial === one.trials.red)
        ? PROOF_NAME
        : `comparing ${one.check.name} with the base`;
      const statuses = open.map(({ validation }) => validation?.status ?? null);
      const status = statuses.includes(null)
        ? null
        : statuses.includes('CANCELLED')
          ? 'CANCELLED'
          : 'RUNNING';
      if (open.length > 0) checks.push({ ...AWAITED, name, status });
      else flags.push(...(await this.compare(one, assessment)));
    }
    const proof = await this.proofs.evidence(session, assessment, trials);
    const required = await this.lines.required(session, assessment, trials);
    if (required.isPending) checks.push({ ...AWAITED, name: 'line evidence', status: 'RUNNING' });
    return {
      trials,
      checks,
      flags: [...flags, ...proof.flags],
      unproved: proof.unproved,
      unnoticed: required.unnoticed,
    };
  }

  private async compare(one: CheckTrials, assessment: Assessment): Promise<Flag[]> {
    const results = dueTrials(one).flatMap((trial) => resultOf(trial) ?? []);
    if (!one.now || results.length === 0) return [];
    return this.flagsByRuns.get([one.now, ...results].map(resultKey).join(' '), async () => {
      const comparison = await this.trials.comparisonOf(one, assessment);
      if (!comparison) return [];
      const baseControl = resultOf(one.trials.baseControl);
      const old = await this.trials.oldTestsOf(one);
      const control = await this.trials.controlOf(one, assessment);
      const vanished = vanishedFlags(comparison, old);
      // Tests that do not run cannot fail either, and one flag says enough.
      const isExplained = vanished.length > 0 && !comparison.now.report;
      return [
        ...(old ? expectationFlags(comparison, old) : []),
        ...vanished,
        ...(control && !isExplained
          ? disarmedFlags(comparison, control, baseControl && (await this.reports.outcomeOf(baseControl)))
          : []),
      ];
    });
  }
}
