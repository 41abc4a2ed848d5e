import { boundedOutput } from '@countersign/agents';
import { isUnderWay, plainText, type ValidationStatus } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { ChecksService } from '../../change/validations/checks.service';
import { ReportsService } from '../../change/validations/reports.service';
import { ValidationsService } from '../../change/validations/validations.service';
import { waitAtMost, type SessionCall } from '../tools/served-tool';
import { SessionReports, type GateReport } from './session-reports';
import { UnplannedWork } from './unplanned-work';

const OUTPUT_SHOWN = 8000;

interface ValidationReport {
  check: string | null;
  status: ValidationStatus;
  error: string | null;
  /** Only of one that did not pass. */
  output: string | null;
}

interface ChecksReport extends GateReport {
  /** False when the wait ran out first. The validations go on. */
  finished: boolean;
  validations: ValidationReport[];
}

@Injectable()
export class AgentChecksService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly testReports: ReportsService,
    private readonly reports: SessionReports,
    private readonly unplanned: UnplannedWork,
  ) {}

  async validate(input: { check?: string; waitSeconds: number }, call: SessionCall): Promise<ChecksReport> {
    const sessionId = call.session.id;
    await this.checkpoints.take(sessionId);
    await this.unplanned.admitWritten(await this.sessions.get(sessionId));
    const queued = await this.checks.run({ sessionId, check: input.check });
    await waitAtMost(input.waitSeconds, call, (signal) =>
      Promise.all(queued.map((one) => this.validations.finished(one, signal))),
    );
    const validations = await Promise.all(queued.map(({ id }) => this.report(id)));
    return {
      finished: !validations.some(({ status }) => isUnderWay(status)),
      validations,
      ...(await this.reports.gate(await this.sessions.get(sessionId))),
    };
  }

  /** The gate, not this call, asks the person: once the checks leave nothing else in the way. */
  async requestReview(
    { summary, commitMessage, waitSeconds }: { summary: string; commitMessage?: string; waitSeconds: number },
    call: SessionCall,
  ): Promise<ChecksReport> {
    const sessionId = call.session.id;
    if (commitMessage) await this.sessions.setCommitMessage({ sessionId, message: commitMessage });
    await this.notes.addNote({ sessionId, level: 'INFO', message: `Review requested: ${summary}` });
    return this.validate({ waitSeconds }, call);
  }

  private async report(id: string): Promise<ValidationReport> {
    const validation = await this.validations.get(id);
    const { check, status, error } = validation;
    const output = status === 'PASSED' ? null : plainText(await this.testReports.forPrompt(validation));
    return { check, status, error, output: output && boundedOutput(output, OUTPUT_SHOWN) };
  }
}
