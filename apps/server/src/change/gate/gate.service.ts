import { evaluateGate, hasEnded, shortId, type Evidence, type Flag, type Gate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { Redaction } from '../../platform/redaction';
import { ProofsService } from '../proofs/proofs.service';
import { ReviewsService } from '../review/reviews.service';
import type { ValidationEntity } from '../validations/validation.entity';
import { deciding, ValidationsService } from '../validations/validations.service';
import { AssessmentsService, type Assessment, type RequiredCheck } from './assessments.service';
import { FlagsService } from './flags.service';
import type { BlockerModel, GateModel } from './gate.model';

export interface Standing {
  assessment: Assessment;
  checks: (RequiredCheck & { validation: ValidationEntity | null })[];
  evidence: Evidence;
  gate: Gate;
}

/** Gathers a session's evidence. What it means is decided in core. */
@Injectable()
export class GateService {
  /** One query asks for several of a session's fields, all on the same object. */
  private readonly shown = new WeakMap<SessionEntity, Promise<Standing>>();

  constructor(
    private readonly redaction: Redaction,
    private readonly stores: StoresService,
    private readonly assessments: AssessmentsService,
    private readonly flagged: FlagsService,
    private readonly validations: ValidationsService,
    private readonly proofs: ProofsService,
    private readonly reviews: ReviewsService,
  ) {}

  /** To act on it, call it under the session's lock. */
  async evaluate(session: SessionEntity): Promise<Standing> {
    const assessment = await this.assessments.assess(session);
    const { rules, diff } = assessment;
    const results = await this.validations.list(session.id, ['CHECK', 'HOOKS', 'BASELINE']);
    const checks = assessment.checks.map((check) => ({
      ...check,
      validation: deciding(results, session.tree, check.fingerprint, check.name),
    }));
    const baselines = results.filter((validation) => validation.kind === 'BASELINE');
    const proof = await this.proofs.evidence(session, assessment);
    const evidence: Evidence = {
      shortId: shortId(session.id),
      targetBranch: session.targetBranch,
      targetMoved: await this.hasTargetMoved(session, assessment),
      changedFileCount: diff.files.length,
      rulesFault: rules.fault,
      projectHasChecks: rules.config.checks.length > 0,
      checks: [
        ...checks.map(({ name, kind, fingerprint, validation }) => ({
          name,
          kind,
          status: validation?.status ?? null,
          error: validation?.error ?? null,
          statusOnBase:
            validation?.status === 'FAILED'
              ? (deciding(baselines, session.baseTree, fingerprint, name)?.status ?? null)
              : null,
        })),
        ...proof.checks,
      ],
      unproved: proof.unproved,
      conflicts: session.conflicts.map((conflict) => conflict.path),
      oversized: session.oversized,
      secrets: await this.assessments.secrets(assessment),
      flags: [...(await this.flagged.of(session, assessment)), ...proof.flags],
      ...(await this.reviews.evidence(session, rules.config)),
      obstacle: session.obstacle,
    };
    return { assessment, checks, evidence, gate: evaluateGate(evidence) };
  }

  async blockers(session: SessionEntity): Promise<BlockerModel[]> {
    return hasEnded(session.status) ? [] : this.redaction.json((await this.show(session)).gate.blockers);
  }

  async flags(session: SessionEntity): Promise<readonly Flag[]> {
    return (await this.show(session)).evidence.flags;
  }

  async describe(session: SessionEntity): Promise<GateModel | null> {
    if (hasEnded(session.status)) return null;
    const { gate, checks } = await this.show(session);
    return {
      open: gate.open,
      stages: gate.stages,
      nextStep: session.status === 'LANDING' ? 'WAIT' : gate.nextStep,
      checks: checks.map(({ name, command, validation }) => ({
        name,
        command: this.redaction.text(command),
        validation,
      })),
    };
  }

  private show(session: SessionEntity): Promise<Standing> {
    const standing = this.shown.get(session) ?? this.evaluate(session);
    this.shown.set(session, standing);
    return standing;
  }

  private async hasTargetMoved(
    { targetBranch, baseCommit }: SessionEntity,
    { project, rules }: Assessment,
  ): Promise<boolean> {
    if (targetBranch === project.targetBranch) return rules.commit !== baseCommit;
    const head = readOnce(`head ${project.id} ${targetBranch}`, () =>
      this.stores.recentHead(project, targetBranch),
    );
    // A branch that has gone is reported by the landing, with the next step.
    return (await head.catch(() => null)) !== baseCommit;
  }
}
