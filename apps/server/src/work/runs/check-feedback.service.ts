import { checksVerdict, isUnderWay, type Checked, type CheckResult, type Verdict } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import { GateService, type Standing } from '../../change/gate/gate.service';
import { ChecksService } from '../../change/validations/checks.service';
import { ReportsService } from '../../change/validations/reports.service';
import type { ValidationEntity } from '../../change/validations/validation.entity';
import { ValidationsService } from '../../change/validations/validations.service';

/**
 * Holds work to its session's required checks, and words their failures for whoever tries again.
 * Call `start`, then `judge` after each `validation.finished`, both outside any transaction.
 */
@Injectable()
export class CheckFeedbackService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly testReports: ReportsService,
    private readonly gate: GateService,
  ) {}

  /** Takes a checkpoint and queues the checks. */
  async start(sessionId: string): Promise<void> {
    await this.checks.run({ sessionId, force: false });
  }

  /** `more`: results besides the required checks that must pass as well. */
  async judge(
    sessionId: string,
    more: readonly CheckResult[] = [],
  ): Promise<{ verdict: Verdict; checked: Checked }> {
    const { checks, assessment, evidence } = await this.standing(sessionId);
    const required = await Promise.all(
      checks.flatMap(({ name, validation }) => (validation ? [this.resultOf(name, validation)] : [])),
    );
    const results = [...required, ...more];
    const isProving = evidence.checks.some(({ kind, status }) => kind === 'PROOF' && isUnderWay(status));
    return {
      verdict: required.length < checks.length || isProving ? { state: 'PENDING' } : checksVerdict(results),
      checked: {
        results: results.map(({ name, status }) => ({ name, status })),
        changedFiles: assessment.diff.files.map(({ path }) => path),
      },
    };
  }

  async resultOf(name: string, validation: ValidationEntity): Promise<CheckResult> {
    const { command, status, exitCode, error } = validation;
    const isNeeded = status !== 'PASSED' && !isUnderWay(status);
    const output = isNeeded ? `${await this.testReports.forPrompt(validation)}\n${error ?? ''}` : '';
    return { name, command, status, exitCode, output, machineFault: validation.machineFault ? error : null };
  }

  async stop(sessionId: string): Promise<void> {
    for (const { id, status } of await this.validations.list(sessionId, [
      'CHECK',
      'HOOKS',
      'COMMAND',
      'PROOF',
    ])) {
      if (isUnderWay(status)) await this.validations.cancel(id);
    }
  }

  /** The tree or the rules may have changed since the start, and then what is missing is queued. */
  private async standing(sessionId: string): Promise<Standing> {
    const standing = await this.gate.evaluate(await this.sessions.get(sessionId));
    if (standing.evidence.checks.every(({ status }) => status !== null) && !standing.assessment.rules.fault)
      return standing;
    await this.start(sessionId);
    return this.gate.evaluate(await this.sessions.get(sessionId));
  }
}
