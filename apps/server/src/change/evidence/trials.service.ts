import {
  isCode,
  isPackaging,
  isUnderWay,
  needsBaseControl,
  proofCommand,
  testCheckOf,
  worseThanBase,
  type Comparison,
  type Control,
  type OldTests,
} from '@countersign/core';
import { overlayTree, rewriteTree } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { digest } from '../../platform/digest';
import { Memo } from '../../platform/memo';
import type { Diff } from '../diffs/diffs.service';
import type { Assessment, Part } from '../gate/assessments.service';
import { OutputService } from '../validations/output.service';
import { ReportsService, resultKey } from '../validations/reports.service';
import type { ValidationEntity } from '../validations/validation.entity';
import { deciding, ValidationsService } from '../validations/validations.service';
import { ControlsService, type ControlTree } from './controls.service';
import { SurveysService } from './surveys.service';
import { resultOf, type CheckTrials, type Trial } from './trial';

/** Tests that fail may leave a server open, and then never end. */
const CONTROL_LIMIT = { times: 3, leastMs: 20_000 };

interface Context {
  session: SessionEntity;
  assessment: Assessment;
  validations: readonly ValidationEntity[];
}

/** Works out which further runs a session's checks call for. Nothing is stored but their validations. */
@Injectable()
export class TrialsService {
  private readonly worse = new Memo<string | null>(500);
  private readonly survivors = new Memo<boolean>(500);

  constructor(
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly reports: ReportsService,
    private readonly output: OutputService,
    private readonly surveys: SurveysService,
    private readonly controls: ControlsService,
  ) {}

  async of(session: SessionEntity, assessment: Assessment): Promise<CheckTrials[]> {
    const context = await this.contextOf(session, assessment);
    const all: CheckTrials[] = [];
    for (const part of assessment.fault ? [] : assessment.parts)
      all.push(...(await this.ofPart(context, part)));
    return all;
  }

  /**
   * What a check that is still under way will call for if it passes. The control is first, since tests that fail often
   * do so by waiting for their time limit.
   */
  async ifPasses(one: CheckTrials, session: SessionEntity, assessment: Assessment): Promise<Trial[]> {
    const { check, now } = one;
    if (!now || !isUnderWay(now.status)) return [];
    const context = await this.contextOf(session, assessment);
    const last = context.validations.findLast(
      (run) => run.kind === 'CHECK' && run.check === check.name && !isUnderWay(run.status),
    );
    // One that has just failed is likely to again, and whoever mends it waits for that news alone.
    if (last && last.status !== 'PASSED') return [];
    const base = deciding(context.validations, session.baseTree, check.fingerprint, check.name);
    const hasReport = base?.status === 'PASSED' && (await this.reports.exists(base));
    const assumed: CheckTrials = { ...one, hasReport, isAwaited: true, trials: {} };
    await this.plan(assumed, context, true);
    const { control, old, oldByName, red } = assumed.trials;
    return [control, old, oldByName, red].filter((trial) => trial !== undefined);
  }

  /** Null until the check has a result. */
  async comparisonOf(
    { check, now, survey, trials }: CheckTrials,
    assessment: Assessment,
  ): Promise<Comparison | null> {
    const base = resultOf(trials.base);
    return (
      now && {
        check: check.name,
        now: await this.reports.outcomeOf(now),
        base: base && (await this.reports.outcomeOf(base)),
        edits: (await this.surveys.scan(assessment)).tests,
        testFiles: [...survey.oldTests.paths, ...survey.oldTests.texts.keys()],
      }
    );
  }

  async oldTestsOf({ trials }: CheckTrials): Promise<OldTests | null> {
    const byName = resultOf(trials.oldByName);
    const result = byName && byName.status !== 'PASSED' ? byName : resultOf(trials.old);
    if (!result) return null;
    const base = (await this.validations.list(result.sessionId, ['BASELINE'])).findLast(
      ({ variant, check, baseCommit, status }) =>
        variant === null &&
        check === result.check &&
        baseCommit === result.baseCommit &&
        status !== 'CANCELLED',
    );
    const onBase = base ?? resultOf(trials.base);
    return {
      ...(await this.reports.outcomeOf(result)),
      output: await this.output.text(result),
      base: onBase && (await this.reports.outcomeOf(onBase)),
    };
  }

  async controlOf({ part, trials }: CheckTrials, assessment: Assessment): Promise<Control | null> {
    const result = resultOf(trials.control);
    return (
      result && {
        ...(await this.controlTreeOf(part, assessment)),
        ...(await this.reports.outcomeOf(result)),
      }
    );
  }

  private async contextOf(session: SessionEntity, assessment: Assessment): Promise<Context> {
    const validations = await this.validations.counting(session, ['CHECK', 'BASELINE', 'PROOF']);
    return { session, assessment, validations };
  }

  private async ofPart(context: Context, part: Part): Promise<CheckTrials[]> {
    const { session, assessment, validations } = context;
    const survey = await this.surveys.of(assessment, part);
    const all: CheckTrials[] = [];
    for (const check of assessment.checks.filter(
      ({ kind, rules }) => kind === 'CHECK' && rules === part.rules,
    )) {
      const now = deciding(validations, session.tree, check.fingerprint, check.name);
      const base = deciding(validations, session.baseTree, check.fingerprint, check.name);
      const bothFailed = now?.status === 'FAILED' && base?.status === 'FAILED';
      const worse = bothFailed ? await this.howMuchWorse(now, base) : null;
      const isAwaited = now?.status === 'PASSED' || (bothFailed && worse === null);
      const hasReport = now !== null && isAwaited && (await this.reports.exists(now));
      all.push({
        check,
        part,
        survey,
        now,
        hasReport,
        provesChange: false,
        worseThanBase: worse,
        isAwaited,
        trials: {},
      });
    }
    const reporting = all.filter(({ hasReport }) => hasReport).map(({ check }) => check);
    const proving = testCheckOf(reporting) ?? reporting[0] ?? testCheckOf(all.map(({ check }) => check));
    for (const one of all) {
      one.provesChange = one.check === proving;
      await this.plan(one, context, proving !== null);
    }
    return all;
  }

  private async plan(one: CheckTrials, context: Context, hasTestCheck: boolean): Promise<void> {
    const { check, survey, hasReport, trials } = one;
    const { session, assessment } = context;
    const { behaviour, oldTests } = survey;
    const reach = survey.reaches.get(check.command);
    const runsCode = hasReport || reach?.runsCode === true;
    const runsTests = hasReport || one.provesChange || reach?.callsTestRunner === true;
    const touchesTests = oldTests.paths.length + oldTests.texts.size > 0;
    const touchesCode = touchesTests || behaviour.some(({ path }) => isCode(path) || isPackaging(path));
    // A check that reports nothing now may have done so on the base.
    const comparesWithBase = hasReport || (runsCode && touchesCode && (runsTests || !hasTestCheck));
    const isDue = one.now !== null && (comparesWithBase || (runsTests && touchesTests));
    if (!isDue || session.tree === session.baseTree || (await this.surveys.isPlainUndo(session))) return;

    const base = this.trial(one, context, { fingerprint: check.fingerprint }, () =>
      Promise.resolve(session.baseTree),
    );
    base.validation = deciding(context.validations, session.baseTree, check.fingerprint, check.name);
    if (comparesWithBase) trials.base = base;
    if (!one.isAwaited || !runsTests) return;
    if (one.provesChange && one.now?.status !== 'FAILED') trials.red = await this.red(one, context);
    if (touchesTests) trials.old = behaviour.length === 0 ? base : this.old(one, context, oldTests.paths);
    const named = oldTests.paths.filter((path) => !survey.guessed.includes(path));
    if (survey.guessed.length > 0 && named.length + oldTests.texts.size > 0)
      trials.oldByName = this.old(one, context, named);
    if ([trials.red, trials.old].some((trial) => resultOf(trial)?.status === 'FAILED')) trials.base = base;
    if (runsCode && (touchesTests || behaviour.length > 0))
      await this.planControls(one, context, assessment.diff);
  }

  private async red(one: CheckTrials, context: Context): Promise<Trial | undefined> {
    const { session, assessment } = context;
    const { tests, writtenTests, others } = one.survey;
    // An undo puts earlier tests back, which need not fail on the code that it removes.
    if (writtenTests.length === 0 || others.length === 0 || (await this.sessions.undoneBy(session.id)))
      return undefined;
    const { command, files } = proofCommand(
      one.check,
      writtenTests.map(({ projectPath }) => projectPath),
    );
    const paths = tests.map(({ path }) => path);
    // It names the base and the tests, so an edit to the source alone keeps the proof.
    const fingerprint = digest(
      'proof',
      one.check.fingerprint,
      command,
      session.baseTree,
      ...contentOf(paths, assessment.diff),
    );
    return this.trial(one, context, { kind: 'PROOF', command, files, fingerprint }, () =>
      overlayTree(assessment.diff.store, session.baseTree, session.tree, paths),
    );
  }

  private old(one: CheckTrials, context: Context, paths: readonly string[]): Trial {
    const { store, fromTree, toTree } = context.assessment.diff;
    const { texts } = one.survey.oldTests;
    return this.trial(one, context, this.aboutChange('OLD_TESTS', one, context, paths), async () =>
      rewriteTree(store, await overlayTree(store, toTree, fromTree, paths), texts),
    );
  }

  private async planControls(
    one: CheckTrials,
    context: Context,
    { store, fromTree, toTree }: Diff,
  ): Promise<void> {
    const { check, now, part, trials } = one;
    const { write } = await this.controlTreeOf(part, context.assessment);
    if (!write) return;
    const usualMs = now?.durationMs ?? trials.base?.validation?.durationMs ?? 0;
    const wanted = Math.max(usualMs * CONTROL_LIMIT.times, CONTROL_LIMIT.leastMs);
    const timeoutMs = Math.min(wanted, check.timeoutMs);
    trials.control = this.trial(
      one,
      context,
      { ...this.aboutChange('CONTROL', one, context), timeoutMs },
      write,
    );

    const result = resultOf(trials.control);
    const hasSurvivors = async (): Promise<boolean> => {
      const comparison = await this.comparisonOf(one, context.assessment);
      const control = await this.controlOf(one, context.assessment);
      return comparison !== null && control !== null && needsBaseControl(comparison, control);
    };
    if (!result || !(await this.survivors.get(`${resultKey(result)} ${toTree}`, hasSurvivors))) return;
    const onBase = await this.controls.of(store, fromTree, part, []);
    const fingerprint = digest('BASE_CONTROL', check.fingerprint, fromTree, ...onBase.paths.toSorted());
    if (onBase.write)
      trials.baseControl = this.trial(
        one,
        context,
        { variant: 'BASE_CONTROL', fingerprint, timeoutMs },
        onBase.write,
      );
  }

  private async controlTreeOf(part: Part, assessment: Assessment): Promise<ControlTree> {
    const { store, toTree } = assessment.diff;
    return this.controls.of(store, toTree, part, (await this.surveys.scan(assessment)).tests);
  }

  /** The fingerprint names the changed files and not the base, so merging the target does not repeat the run. */
  private aboutChange(
    variant: 'OLD_TESTS' | 'CONTROL',
    { check, part }: CheckTrials,
    { assessment }: Context,
    restored: readonly string[] = [],
  ): Pick<Trial['order'], 'variant' | 'fingerprint'> {
    const paths = part.paths.map(({ path }) => path);
    const changed = new Set(paths);
    const before = assessment.diff.files
      .filter(({ path }) => changed.has(path))
      .map(({ oldBlob }) => oldBlob);
    return {
      variant,
      fingerprint: digest(
        variant,
        check.fingerprint,
        JSON.stringify([before, contentOf(paths, assessment.diff), restored]),
      ),
    };
  }

  private trial(
    { check }: CheckTrials,
    { validations }: Context,
    order: Partial<Trial['order']> & { fingerprint: string },
    writeTree: Trial['writeTree'],
  ): Trial {
    const { timeoutMs = check.timeoutMs } = order;
    const runs = validations
      .filter((run) => run.fingerprint === order.fingerprint && run.check === check.name)
      // One that began beside the check had to guess its limit.
      .filter((run) => run.status !== 'TIMED_OUT' || run.timeoutMs >= timeoutMs);
    return {
      order: { kind: 'BASELINE', command: check.command, ...order, timeoutMs },
      writeTree,
      validation: runs.findLast(({ status }) => status !== 'CANCELLED') ?? runs.at(-1) ?? null,
    };
  }

  private howMuchWorse(now: ValidationEntity, base: ValidationEntity): Promise<string | null> {
    // Held-out tests are not run on the base, so their failure is never excused.
    if (now.heldOutFailures !== null) return Promise.resolve(now.error);
    return this.worse.get(`${resultKey(now)} ${resultKey(base)}`, async () =>
      worseThanBase(await this.reports.of(now), await this.reports.of(base)),
    );
  }
}

export function contentOf(paths: readonly string[], { files }: Diff): (string | null)[] {
  const changed = new Map(files.map((file) => [file.path, file]));
  return paths.flatMap((path) => [
    path,
    changed.get(path)?.newMode ?? null,
    changed.get(path)?.newBlob ?? null,
  ]);
}
