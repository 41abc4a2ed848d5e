import {
  hasEnded,
  isPackaging,
  isUnderWay,
  judgeProof,
  languageOf,
  missingProof,
  proofFlags,
  proofVerdict,
  requiresProof,
  withEachTest,
  type Evidence,
  type Flag,
  type ProofVerdict,
  type Scan,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Memo } from '../../platform/memo';
import type { Survey } from '../evidence/survey';
import { SurveysService } from '../evidence/surveys.service';
import { resultOf, type CheckTrials } from '../evidence/trial';
import { TrialsService } from '../evidence/trials.service';
import { AssessmentsService, type Assessment, type Part } from '../gate/assessments.service';
import { OutputService } from '../validations/output.service';
import { ReportsService, resultKey } from '../validations/reports.service';
import type { ValidationEntity } from '../validations/validation.entity';
import type { ProofModel } from './proof.model';

interface Proof extends ProofModel {
  part: Part;
}

/** Red then green. Nothing is stored but validations: the verdict follows from them and the diff. */
@Injectable()
export class ProofsService {
  private readonly verdicts = new Memo<ProofVerdict>(500);

  constructor(
    private readonly sessions: SessionsService,
    private readonly assessments: AssessmentsService,
    private readonly reports: ReportsService,
    private readonly output: OutputService,
    private readonly surveys: SurveysService,
    private readonly trials: TrialsService,
  ) {}

  async describe(session: SessionEntity): Promise<ProofModel | null> {
    const assessment = await this.assessments.assess(session);
    return this.chief(session, assessment, await this.trials.of(session, assessment));
  }

  /** Of the proofs of a change's parts, the one that most needs a look. */
  async chief(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
  ): Promise<ProofModel | null> {
    const proofs = await this.ofParts(session, assessment, trials);
    const proof = proofs.find(({ required, status }) => required && status !== 'PROVED') ?? proofs[0] ?? null;
    return proof?.status === 'WAITING' && hasEnded(session.status) ? null : proof;
  }

  async evidence(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
  ): Promise<Pick<Evidence, 'flags' | 'unproved'>> {
    const proofs = await this.ofParts(session, assessment, trials);
    const flags: Flag[] = [];
    for (const proof of proofs) {
      const scan = await this.surveys.scan(assessment);
      if (claimsSomething(await this.surveys.of(assessment, proof.part), scan))
        flags.push(...proofFlags(proof, proof.testFiles, scan.tests));
    }
    return {
      flags,
      unproved: proofs
        .filter(({ required, status }) => required && !['WAITING', 'RUNNING', 'PROVED'].includes(status))
        .map(({ part, summary }) => ({ folder: part.label, why: summary })),
    };
  }

  private async ofParts(
    session: SessionEntity,
    assessment: Assessment,
    trials: readonly CheckTrials[],
  ): Promise<Proof[]> {
    const proofs = [];
    for (const part of assessment.fault ? [] : assessment.parts) {
      const proving = trials.find((one) => one.part === part && one.provesChange);
      const proof = await this.of(session, assessment, part, proving);
      if (proof) proofs.push(proof);
    }
    return proofs;
  }

  private async of(
    session: SessionEntity,
    assessment: Assessment,
    part: Part,
    proving: CheckTrials | undefined,
  ): Promise<Proof | null> {
    const { writtenTests, others } = await this.surveys.of(assessment, part);
    const changedPaths = others.map(({ projectPath }) => projectPath);
    const required = requiresProof(part.rules.config, { changedPaths, changeType: session.changeType });
    const testFiles = writtenTests.map(({ path }) => path);
    const hasSubject = others.length > 0 && (required || (proving !== undefined && testFiles.length > 0));
    if (!hasSubject || (await this.sessions.undoneBy(session.id))) return null;

    const { red, base } = proving?.trials ?? {};
    const proof = {
      part,
      required,
      testFiles,
      check: proving?.check.name ?? null,
      validation: red?.validation ?? null,
    };
    if (!proving || testFiles.length === 0)
      return { ...proof, ...missingProof(testFiles.length === 0 ? 'tests' : 'check') };
    const { now } = proving;
    const result = resultOf(red);
    const open = [red, base].find((trial) => trial && !resultOf(trial));
    if (!now || !result || open)
      return {
        ...proof,
        ...proofVerdict(red && isUnderWay(open?.validation?.status ?? null) ? 'RUNNING' : 'WAITING'),
      };
    const onBase = resultOf(base);
    const key = [now, result, onBase ?? result].map(resultKey).join(' ');
    return {
      ...proof,
      ...(await this.verdicts.get(key, () =>
        this.judge({ now, red: result, base: onBase }, testFiles, assessment),
      )),
    };
  }

  private async judge(
    runs: { now: ValidationEntity; red: ValidationEntity; base: ValidationEntity | null },
    testFiles: readonly string[],
    assessment: Assessment,
  ): Promise<ProofVerdict> {
    const { exitCode, command } = runs.red;
    const red = {
      ...(await this.reports.outcomeOf(runs.red)),
      exitCode,
      ranOnlyFiles: command !== runs.now.command,
      output: await this.output.text(runs.red),
    };
    const base = runs.base && (await this.reports.outcomeOf(runs.base));
    const reports = { green: await this.reports.of(runs.now), red: red.report, base: base?.report ?? null };
    return withEachTest(
      judgeProof({ testFiles, red, base }),
      reports,
      (await this.surveys.scan(assessment)).tests,
    );
  }
}

/** Whether tests were written, and code changed, so that the first could be taken to speak for the second. */
function claimsSomething({ writtenTests, behaviour }: Survey, { tests, cosmetic }: Scan): boolean {
  const isWritten = (path: string): boolean => {
    const own = tests.filter((test) => test.path === path);
    return own.length > 0
      ? own.some((test) => test.isWritten)
      : !languageOf(path) || !cosmetic.includes(path);
  };
  return (
    writtenTests.some(({ path }) => isWritten(path)) &&
    behaviour.some(({ path, projectPath }) => !isPackaging(projectPath) && !cosmetic.includes(path))
  );
}
