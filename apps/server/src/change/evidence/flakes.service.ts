import { isDeepStrictEqual } from 'node:util';
import { blamedIn, describeFlakes, failuresOf, flakyFlag, retriedFlag, type Flag } from '@countersign/core';
import type { CheckResult } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { ReportsService } from '../validations/reports.service';
import { SurroundingsService } from '../validations/surroundings.service';
import { ValidationEntity } from '../validations/validation.entity';

const MOST_RETRIES = 2;

/** What failed on a base of the project, where the same check also passed. A failure may have no report. */
const KNOWN_FLAKES = `
  SELECT failed.tree = (SELECT base_tree FROM sessions WHERE id = $3) AS "isOnBase",
    jsonb_path_query_array(tests, '$[*] ? (@.status == "FAILED").name') AS names
  FROM validations failed LEFT JOIN test_reports ON validation_id = failed.id
  WHERE failed.project_id = $1 AND failed.check_name = $2 AND failed.status = 'FAILED' AND failed.held_out_failures IS NULL
    AND EXISTS (SELECT FROM validations passed WHERE passed.status = 'PASSED'
      AND (passed.tree, passed.fingerprint, passed.setup_key, passed.project_id)
        = (failed.tree, failed.fingerprint, failed.setup_key, failed.project_id)
      AND passed.surroundings IS NOT DISTINCT FROM failed.surroundings)
    AND EXISTS (SELECT FROM sessions WHERE project_id = $1 AND base_tree = failed.tree)
  ORDER BY failed.position DESC LIMIT 100`;

/** Checks whose result does not follow from their tree. */
@Injectable()
export class FlakesService {
  constructor(
    private readonly database: Database,
    private readonly reports: ReportsService,
    private readonly surroundings: SurroundingsService,
  ) {}

  /** For the validation that decides a check. What other sessions saw of the same files counts too. */
  async flags(now: ValidationEntity): Promise<Flag[]> {
    const { projectId, tree, fingerprint, setupKey, check, reusedFromId } = now;
    const runs = (await rowsWith(this.database.repository(ValidationEntity), 'tree', tree)).filter(
      (run) =>
        run.kind === 'CHECK' &&
        run.projectId === projectId &&
        run.fingerprint === fingerprint &&
        run.setupKey === setupKey,
    );
    // Workers that differ must still agree, but a result from before a change of surroundings is no flake.
    const outdated = await this.surroundings.changesSince(
      runs.filter(({ surroundings }) => !isDeepStrictEqual(surroundings, now.surroundings)),
    );
    const comparable = runs.filter((run) => !outdated.has(run));
    const failed = comparable.filter(({ status }) => status === 'FAILED');
    if (failed.length > 0 && comparable.some(({ status }) => status === 'PASSED')) {
      const blamed = [];
      for (const run of failed) blamed.push(...blamedIn(await this.reports.of(run)));
      return [flakyFlag(check ?? '', blamed)];
    }
    const retried = (runs.find(({ id }) => id === reusedFromId) ?? now).retriedFor;
    return retried && now.status === 'PASSED' ? [retriedFlag(check ?? '', retried)] : [];
  }

  /** Runs it again while all that fails is known to flake without the change, and says so in its output. */
  async retrying<Result extends CheckResult>(
    validation: ValidationEntity,
    run: () => Promise<Result>,
    tell: (text: string) => void,
  ): Promise<Result & { retriedFor: string[] | null }> {
    const mayRetry =
      validation.kind === 'CHECK' ||
      (validation.kind === 'BASELINE' && !validation.variant?.endsWith('CONTROL'));
    const retriedFor = new Set<string>();
    for (let retries = 0; ; retries++) {
      const result = await run();
      const hasFailed =
        result.outcome === 'exited' &&
        !result.setupFailed &&
        (result.exitCode !== 0 || failuresOf(result.report).length > 0);
      const blamed = blamedIn(result.report);
      if (!mayRetry || !hasFailed || retries === MOST_RETRIES || !(await this.areKnown(validation, blamed)))
        return { ...result, retriedFor: retriedFor.size > 0 ? [...retriedFor] : null };
      for (const name of blamed) retriedFor.add(name);
      tell(`\nKnown to flake without this change: ${describeFlakes(blamed)}. The check runs again.\n\n`);
    }
  }

  private async areKnown(
    { projectId, check, sessionId }: ValidationEntity,
    blamed: readonly string[],
  ): Promise<boolean> {
    const rows = await this.database.query<{ isOnBase: boolean; names: string[] | null }>(KNOWN_FLAKES, [
      projectId,
      check,
      sessionId,
    ]);
    // A failure that names no test says too little to excuse anything on a later base.
    const known = new Set(
      rows.flatMap(({ isOnBase, names }) => (names?.length ? names : isOnBase ? blamedIn(null) : [])),
    );
    return blamed.every((name) => known.has(name));
  }
}
