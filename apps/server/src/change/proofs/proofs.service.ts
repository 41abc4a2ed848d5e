import {
  hasEnded,
  isUnderWay,
  judgeProof,
  missingProof,
  PROOF_NAME,
  proofFlags,
  proofVerdict,
  type Evidence,
  type ProofVerdict,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Memo } from '../../platform/memo';
import { AssessmentsService, type Assessment } from '../gate/assessments.service';
import { OutputService } from '../validations/output.service';
import { ReportsService } from '../validations/reports.service';
import type { ValidationEntity } from '../validations/validation.entity';
import { deciding, ValidationsService } from '../validations/validations.service';
import { recipeOf, subjectOf, type ProofRecipe, type ProofSubject } from './proof-subject';
import type { ProofModel } from './proof.model';

/** The validations of the test check that speak for a session's present changes. */
export interface Trials {
  green: ValidationEntity | null;
  red: ValidationEntity | null;
  base: ValidationEntity | null;
  /** Null when the change has nothing to prove. */
  recipe: ProofRecipe | null;
}

interface Proof extends ProofModel {
  /** What the gate waits for. A null status means that it has yet to be queued. */
  awaited: { status: ValidationEntity['status'] | null } | null;
}

const NO_TRIALS: Trials = { green: null, red: null, base: null, recipe: null };

/** Red then green. Nothing is stored but validations: the verdict follows from them and the diff. */
@Injectable()
export class ProofsService {
  private readonly verdicts = new Memo<ProofVerdict>(500);

  constructor(
    private readonly sessions: SessionsService,
    private readonly assessments: AssessmentsService,
    private readonly validations: ValidationsService,
    private readonly reports: ReportsService,
    private readonly output: OutputService,
  ) {}

  async describe(session: SessionEntity): Promise<ProofModel | null> {
    const proofs = await this.ofParts(session, await this.assessments.assess(session));
    const proof = proofs.find(({ required, status }) => required && status !== 'PROVED') ?? proofs[0] ?? null;
    return proof?.status === 'WAITING' && hasEnded(session.status) ? null : proof;
  }

  /** The gate waits from the moment the tests pass, whether or not the proof has been queued by then. */
  async evidence(
    session: SessionEntity,
    assessment: Assessment,
  ): Promise<Pick<Evidence, 'checks' | 'flags' | 'unproved'>> {
    const proofs = await this.ofParts(session, assessment);
    return {
      checks: proofs.flatMap(({ awaited }) =>
        awaited ? [{ ...awaited, name: PROOF_NAME, kind: 'PROOF', error: null, statusOnBase: null }] : [],
      ),
      flags: proofs.flatMap((proof) => proofFlags(proof, proof.testFiles)),
      unproved: proofs
        .filter(({ required, status }) => required && !['WAITING', 'RUNNING', 'PROVED'].includes(status))
        .map(({ folder, summary }) => ({ folder, why: summary })),
    };
  }

  async trials(session: SessionEntity, assessment: Assessment, subject: ProofSubject): Promise<Trials> {
    const { check, tests, writtenTests, others } = subject;
    if (!check || tests.length === 0) return NO_TRIALS;
    const all = await this.validations.list(session.id, ['CHECK', 'BASELINE', 'PROOF']);
    const isDue = writtenTests.length > 0 && others.length > 0 && !(await this.isExempt(session));
    const recipe = isDue ? recipeOf(check, subject, assessment) : null;
    const reds = all.filter((one) => one.fingerprint === recipe?.fingerprint && one.check === check.name);
    return {
      recipe,
      green: deciding(all, session.tree, check.fingerprint, check.name),
      red: reds.findLast(({ status }) => status !== 'CANCELLED') ?? reds.at(-1) ?? null,
      base: deciding(all, session.baseTree, check.fingerprint, check.name),
    };
  }

  private async ofParts(
    session: SessionEntity,
    assessment: Assessment,
  ): Promise<(Proof & { folder: string })[]> {
    const proofs = [];
    for (const part of assessment.fault ? [] : assessment.parts) {
      const proof = await this.of(session, assessment, subjectOf(session, assessment, part));
      if (proof) proofs.push({ ...proof, folder: part.label });
    }
    return proofs;
  }

  private async of(
    session: SessionEntity,
    assessment: Assessment,
    subject: ProofSubject,
  ): Promise<Proof | null> {
    const { check, required, writtenTests, others } = subject;
    if (others.length === 0) return null;
    const { green, red, base, recipe } = await this.trials(session, assessment, subject);
    const testFiles = writtenTests.map(({ path }) => path);
    const proof = { required, testFiles, check: check?.name ?? null, validation: red, awaited: null };
    if (!recipe) {
      const isMissing = required && !(await this.isExempt(session));
      return isMissing ? { ...proof, ...missingProof(testFiles.length === 0 ? 'tests' : 'check') } : null;
    }
    if (green?.status !== 'PASSED') return { ...proof, ...proofVerdict('WAITING') };

    const last = red?.status === 'FAILED' ? base : red;
    if (!red || !last || last.status === 'CANCELLED' || isUnderWay(last.status)) {
      const status = last?.status ?? null;
      return { ...proof, ...proofVerdict(isUnderWay(status) ? 'RUNNING' : 'WAITING'), awaited: { status } };
    }
    return {
      ...proof,
      ...(await this.verdicts.get(`${red.id} ${last.id}`, () => this.judge(red, base, testFiles))),
    };
  }

  private async judge(
    red: ValidationEntity,
    base: ValidationEntity | null,
    testFiles: readonly string[],
  ): Promise<ProofVerdict> {
    return judgeProof({
      testFiles,
      red: {
        status: red.status,
        exitCode: red.exitCode,
        ranOnlyFiles: Boolean(red.files),
        report: await this.reports.of(red),
        output: await this.output.text(red),
      },
      base: base && { status: base.status, report: await this.reports.of(base) },
    });
  }

  /** An undo puts earlier tests back, which need not fail on the code that it removes. */
  private async isExempt({ id }: SessionEntity): Promise<boolean> {
    return (await this.sessions.undoneBy(id)) !== null;
  }
}
