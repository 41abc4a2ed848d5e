import { compareReports, describeFailures, type ComparedTest, type TestReport } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { Database } from '../../platform/database/database';
import { Redaction } from '../../platform/redaction';
import { OutputService } from './output.service';
import { TestReportEntity, type ValidationEntity } from './validation.entity';

export interface ComparedReport {
  all: ComparedTest[];
  fault: string | null;
  comparedWithBase: boolean;
}

/** The tests that a validation's command reported. They explain its result, and never decide it. */
@Injectable()
export class ReportsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly output: OutputService,
  ) {}

  async save({ id }: ValidationEntity, report: TestReport): Promise<void> {
    await this.database
      .repository(TestReportEntity)
      .insert({ validationId: id, ...this.redaction.json(report) });
  }

  exists({ id, reusedFromId }: ValidationEntity): Promise<boolean> {
    return this.database.repository(TestReportEntity).existsBy({ validationId: reusedFromId ?? id });
  }

  of({ id, reusedFromId }: ValidationEntity): Promise<TestReport | null> {
    return this.database.repository(TestReportEntity).findOneBy({ validationId: reusedFromId ?? id });
  }

  async compared(validation: ValidationEntity): Promise<ComparedReport | null> {
    const report = await this.of(validation);
    if (!report) return null;
    const base = validation.kind === 'CHECK' ? await this.onBase(validation) : null;
    return { all: compareReports(report, base), fault: report.fault, comparedWithBase: base !== null };
  }

  /** For whoever must mend a failure: the failing tests where a report names them, or else the output. */
  async forPrompt(validation: ValidationEntity): Promise<string> {
    const report = validation.status === 'FAILED' ? await this.compared(validation) : null;
    return describeFailures(report?.all ?? [], await this.output.text(validation));
  }

  /** From any session: the base is often the very tree that an earlier one checked and landed. */
  private async onBase({ projectId, baseCommit, fingerprint }: ValidationEntity): Promise<TestReport | null> {
    const store = await this.stores.of(await this.projects.get(projectId));
    const [report] = await this.database.query<TestReport>(
      `SELECT tests, fault FROM test_reports JOIN validations ON id = validation_id
       WHERE project_id = $1 AND tree = $2 AND fingerprint = $3 ORDER BY position DESC LIMIT 1`,
      [projectId, await store.treeOf(baseCommit), fingerprint],
    );
    return report ?? null;
  }
}
