import {
  evaluateGate,
  FLAG_KINDS,
  hasEnded,
  shortId,
  withoutSessionTrailer,
  type Blocker,
  type Evidence,
  type Gate,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { Redaction } from '../../platform/redaction';
import { mergesUpstream, TargetsService } from '../checkpoints/targets.service';
import { DamageService } from '../damage/damage.service';
import { TestEvidenceService } from '../evidence/test-evidence.service';
import type { CheckTrials } from '../evidence/trial';
import { ReviewsService } from '../review/reviews.service';
import { SurroundingsService } from '../validations/surroundings.service';
import type { ValidationEntity } from '../validations/validation.entity';
import { deciding, ValidationsService } from '../validations/validations.service';
import { AssessmentsService, type Assessment, type RequiredCheck } from './assessments.service';
import { FlagsService } from './flags.service';
import { FlagModel, type GateModel } from './gate.model';
import { gitFlags } from './git-flags';

export interface Standing {
  assessment: Assessment;
  checks: (RequiredCheck & { validation: ValidationEntity | null })[];
  /** As it would land: a commit hook may have rewritten the session's. */
  commitMessage: string;
  trials: readonly CheckTrials[];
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
    private readonly targets: TargetsService,
    private readonly damage: DamageService,
    private readonly assessments: AssessmentsService,
    private readonly flagged: FlagsService,
    private readonly validations: ValidationsService,
    private readonly tests: TestEvidenceService,
    private readonly reviews: ReviewsService,
    private readonly surroundings: SurroundingsService,
  ) {}

  async evaluate(session: SessionEntity): Promise<Standing> {
    const assessment = await this.assessments.assess(session);
    const { project, parts, diff } = assessment;
    const all = await this.validations.list(session.id, ['CHECK', 'HOOKS', 'BASELINE']);
    const changes = await this.surroundings.changesSince(hasEnded(session.status) ? [] : all);
    const results = all.filter((validation) => !changes.has(validation));
    const outdatedBy = (name: string, fingerprint: string): string[] | undefined => {
      const last = deciding(all, session.tree, fingerprint, name);
      return last ? changes.get(last) : undefined;
    };
    const checks = assessment.checks.map((check) => ({
      ...check,
      validation: deciding(results, session.tree, check.fingerprint, check.name),
    }));
    const baselines = results.filter((validation) => validation.kind === 'BASELINE');
    const { trials, ...tests } = await this.tests.of(session, assessment);
    const evidence: Evidence = {
      shortId: shortId(session.id),
      targetBranch: session.targetBranch,
      target: await this.targets.position(project, session),
      targetLag: await this.targets.lagOf(project, session.targetBranch),
      mergesUpstream: mergesUpstream(session),
      isDamaged: this.damage.isKnown(session),
      changedFileCount: diff.files.length,
      rulesFault: assessment.fault,
      foldersWithoutChecks: parts
        .filter(({ rules }) => rules.config.checks.length === 0)
        .map(({ label }) => label),
      checks: [
        ...checks.map(({ name, kind, fingerprint, validation }) => ({
          name,
          kind,
          status: validation?.status ?? null,
          error: validation?.error ?? null,
          machineFault: validation?.machineFault,
          outdatedBy: outdatedBy(name, fingerprint),
          statusOnBase:
            validation?.status === 'FAILED'
              ? (deciding(baselines, session.baseTree, fingerprint, name)?.status ?? null)
              : null,
          worseThanBase: trials.find(({ check }) => check.name === name)?.worseThanBase,
        })),
        ...tests.checks,
      ],
      unproved: tests.unproved,
      unnoticed: tests.unnoticed,
      conflicts: session.conflicts.map((conflict) => conflict.path),
      oversized: session.oversized,
      leftOut: session.leftOut,
      secrets: await this.assessments.secrets(assessment),
      flags: [
        ...(await this.flagged.of(session, assessment)),
        ...(await gitFlags(session, diff)),
        ...tests.flags,
      ],
      ...(await this.reviews.evidence(
        session,
        parts.some(({ rules }) => rules.config.approver === 'another'),
      )),
      packageHold: session.packageHold,
      forgeWait: session.status === 'LANDING' ? session.forgeWait : null,
      obstacle: session.obstacle,
    };
    const fromHooks = checks.find(({ kind }) => kind === 'HOOKS')?.validation?.commitMessage;
    const commitMessage = withoutSessionTrailer(fromHooks ?? session.commitMessage, session.id);
    return { assessment, checks, trials, commitMessage, evidence, gate: evaluateGate(evidence) };
  }

  async blockers(session: SessionEntity): Promise<Blocker[]> {
    return hasEnded(session.status) ? [] : this.redaction.json((await this.show(session)).gate.blockers);
  }

  async flags(session: SessionEntity): Promise<FlagModel[]> {
    return (await this.show(session)).evidence.flags.map((flag) => ({
      ...FLAG_KINDS[flag.code],
      details: null,
      blocks: true,
      ...flag,
    }));
  }

  async describe(session: SessionEntity): Promise<GateModel | null> {
    if (hasEnded(session.status)) return null;
    const { gate, checks, commitMessage } = await this.show(session);
    return {
      session,
      open: gate.open,
      commitMessage,
      stages: gate.stages,
      nextStep: session.status === 'LANDING' ? 'WAIT' : gate.nextStep,
      checks: checks.map(({ name, command, validation }) => ({
        name,
        command: this.redaction.text(command),
        validation,
      })),
    };
  }

  /** For a session that was read to be shown. */
  show(session: SessionEntity): Promise<Standing> {
    const standing = this.shown.get(session) ?? this.evaluate(session);
    this.shown.set(session, standing);
    // Once damage has been found, it is asked again.
    standing.catch(() => this.shown.delete(session));
    return standing;
  }
}
