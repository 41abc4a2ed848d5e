import {
  hasEnded,
  isUnderWay,
  lineEvidenceOf,
  notTried,
  PENDING_MARK,
  placeOfLines,
  requiresLineEvidence,
  type LineEvidence,
  type Mark,
  type Unit,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../../base/sessions/session.entity';
import { rowsWith } from '../../../platform/database/batched-reads';
import { Database } from '../../../platform/database/database';
import { digest } from '../../../platform/digest';
import { Memo } from '../../../platform/memo';
import { AssessmentsService, type Assessment, type Part } from '../../gate/assessments.service';
import { SurveysService } from '../surveys.service';
import type { CheckTrials } from '../trial';
import { TrialsService } from '../trials.service';
import { LineMarkEntity } from './line-mark.entity';
import { LineSubject } from './line-subject';

/** How the changed lines of one part stand. */
export interface PartLines {
  subject: LineSubject;
  marks: Map<Unit, Mark>;
  /** The checks that passed and name their tests. Empty when nothing can be tried now. */
  judges: CheckTrials[];
  /** How long they take together. */
  usualMs: number;
  budgetMs: number;
}

/** Which changed lines the tests notice, as far as that has been tried. */
@Injectable()
export class LinesService {
  private readonly subjects = new Memo<LineSubject>(50);

  constructor(
    private readonly database: Database,
    private readonly assessments: AssessmentsService,
    private readonly surveys: SurveysService,
    private readonly trials: TrialsService,
  ) {}

  async describe(session: SessionEntity): Promise<LineEvidence[]> {
    const assessment = await this.assessments.assess(session);
    return this.of(session, assessment, await this.trials.of(session, assessment));
  }

  async of(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
    parts = assessment.parts,
  ): Promise<LineEvidence[]> {
    const marks: [Unit, Mark][][] = [];
    for (const part of parts) marks.push([...(await this.ofPart(session, assessment, trials, part)).marks]);
    return lineEvidenceOf(marks.flat());
  }

  hasMarks({ id }: SessionEntity): Promise<boolean> {
    return this.database.repository(LineMarkEntity).existsBy({ sessionId: id });
  }

  /** For the gate, which otherwise takes no notice of line evidence. */
  async required(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
  ): Promise<{ isPending: boolean; unnoticed: string[] }> {
    const parts = assessment.parts.filter((part) => {
      const changedPaths = part.paths.map(({ projectPath }) => projectPath);
      const isRequired = requiresLineEvidence(part.rules.config, {
        changedPaths,
        changeType: session.changeType,
      });
      return isRequired && trials.every((one) => one.part !== part || one.isAwaited);
    });
    if (parts.length === 0 || (await this.surveys.isPlainUndo(session)))
      return { isPending: false, unnoticed: [] };
    const lines = await this.of(session, assessment, trials, parts);
    const isPending = lines.some(({ status }) => status === 'PENDING');
    return {
      isPending,
      unnoticed: isPending ? [] : lines.filter(({ status }) => status !== 'NOTICED').map(placeOfLines),
    };
  }

  async ofPart(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
    part: Part,
  ): Promise<PartLines> {
    const subject = await this.subjectOf(assessment, part);
    const own = trials.filter((one) => one.part === part);
    // A check that is still to end may be the one that notices.
    const areSettled = own.every(({ isAwaited }) => isAwaited);
    const judges = own.filter(({ now, hasReport }) => areSettled && hasReport && now?.status === 'PASSED');
    const { budget } = part.rules.config.lineEvidence;
    const usualMs = judges.reduce((sum, { now }) => sum + Math.max(now?.durationMs ?? 0, 1), 0);
    const budgetMs = 'ms' in budget ? budget.ms : budget.times * usualMs;
    const untried = whyUntried(session, own, judges, budgetMs);

    const rows =
      subject.units.length > 0
        ? await rowsWith(this.database.repository(LineMarkEntity), 'sessionId', session.id)
        : [];
    const byUnit = Map.groupBy(rows, ({ unit }) => unit);
    const markOf = (unit: Unit): Mark =>
      byUnit
        .get(this.keyOf(subject, unit, part))
        ?.find((row) => row.grounds === subject.groundsOf(unit, row)) ?? untried;
    const marks = new Map(subject.units.map((unit) => [unit, markOf(unit)]));
    return { subject, marks, usualMs, budgetMs, judges: untried === PENDING_MARK ? judges : [] };
  }

  async save(
    sessionId: string,
    subject: LineSubject,
    part: Part,
    marks: readonly [Unit, Mark][],
  ): Promise<void> {
    for (const [unit, mark] of marks) {
      const row = {
        ...mark,
        sessionId,
        unit: this.keyOf(subject, unit, part),
        grounds: subject.groundsOf(unit, mark),
      };
      await this.database.repository(LineMarkEntity).upsert(row, ['sessionId', 'unit', 'grounds']);
    }
  }

  private keyOf(subject: LineSubject, unit: Unit, { rules }: Part): string {
    return digest(subject.keyOf(unit), ...rules.config.checks.map(({ command }) => command));
  }

  private subjectOf(assessment: Assessment, part: Part): Promise<LineSubject> {
    const { diff } = assessment;
    const key = JSON.stringify([diff.fromTree, diff.toTree, part.rules.folder, part.rules.config.tests]);
    return this.subjects.get(key, async () =>
      LineSubject.read(
        diff,
        await this.surveys.of(assessment, part),
        (await this.surveys.scan(assessment)).tests,
      ),
    );
  }
}

function whyUntried(
  { status }: SessionEntity,
  checks: readonly CheckTrials[],
  judges: readonly CheckTrials[],
  budgetMs: number,
): Mark {
  const isOpen = ({ now }: CheckTrials): boolean => now === null || isUnderWay(now.status);
  if (judges.length > 0 && budgetMs === 0) return notTried('The rules give line evidence no time.');
  if (judges.length > 0 || checks.some(isOpen))
    return hasEnded(status) ? notTried('The session ended before this was tried.') : PENDING_MARK;
  const havePassed = checks.every(({ now }) => now?.status === 'PASSED');
  return notTried(havePassed ? 'No check reports its tests one by one.' : 'The checks do not pass.');
}
