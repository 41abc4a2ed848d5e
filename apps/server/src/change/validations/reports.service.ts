import {
  compareReports,
  describeFailures,
  storableJson,
  type ComparedTest,
  type Outcome,
  type TestReport,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { Database } from '../../platform/database/database';
import { Memo } from '../../platform/memo';
import { OutputService } from './output.service';
import { TestReportEntity, type ValidationEntity } from './validation.entity';

export interface ComparedReport {
  all: ComparedTest[];
  fault: string | null;
  comparedWithBase: boolean;
}

/** Names the result of a validation that has ended, for whatever is remembered of it. */
export function resultKey({ id, attempt }: ValidationEntity): string {
  return `${id}:${attempt}`;
}

/** The tests that a validation's command reported. */
@Injectable()
export class ReportsService {
  private readonly passed = new Memo<number | null>(5000);

  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly output: OutputService,
  ) {}

  /** It was redacted as it was read. */
  async save({ id }: ValidationEntity, report: TestReport): Promise<void> {
    await this.database.repository(TestReportEntity).insert({ validationId: id, ...storableJson(report) });
  }

  /** Of a validation that has ended. */
  async exists(validation: ValidationEntity): Promise<boolean> {
    return (await this.countPassed(validation)) !== null;
  }

  async passedIn(validation: ValidationEntity): Promise<number> {
    return (await this.countPassed(validation)) ?? 0;
  }

  async outcomeOf(validation: ValidationEntity): Promise<Outcome> {
    return { status: validation.status, report: await this.of(validation) };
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

  private countPassed(validation: ValidationEntity): Promise<number | null> {
    return this.passed.get(resultKey(validation), async () => {
      const [row] = await this.database.query<{ count: number }>(
        `SELECT jsonb_array_length(jsonb_path_query_array(tests, '$[*].status ? (@ == "PASSED")')) AS count
         FROM test_reports WHERE validation_id = $1`,
        [validation.reusedFromId ?? validation.id],
      );
      return row?.count ?? null;
    });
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
