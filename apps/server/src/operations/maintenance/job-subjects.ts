import { hasRunEnded, isStep, isUnderWay, requirementTitle, titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ConversationsService, scopeOf } from '../../agents/conversations/conversations.service';
import { TurnRecords } from '../../agents/conversations/turn-records';
import { TurnsService } from '../../agents/conversations/turns.service';
import type { NewQuestion } from '../../base/questions/questions.service';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { LandingsService } from '../../change/landing/landings.service';
import { labelOf, ValidationsService } from '../../change/validations/validations.service';
import type { Aggregate } from '../../platform/journal/lock';
import { PackageControlsService } from '../../work/packages/controls.service';
import { isLive, packageAggregate, WorkPackagesService } from '../../work/packages/work-packages.service';
import { RequirementDecisions } from '../../work/requirements/decisions.service';
import { requirementAggregate } from '../../work/requirements/requirement.entity';
import { RequirementsService } from '../../work/requirements/requirements.service';
import { RunControlsService } from '../../work/runs/controls.service';
import { ownerOfRun } from '../../work/runs/run.entity';
import { RunsService } from '../../work/runs/runs.service';

const id = z.string().optional();
export const jobDataSchema = z.looseObject({
  turnId: id,
  validationId: id,
  runId: id,
  workPackageId: id,
  requirementId: id,
  requestId: id,
  repositoryId: id,
  branch: id,
});
type JobData = z.output<typeof jobDataSchema>;

/** Work that stands still without its job. */
interface JobSubject {
  /** As a sentence begins with it. */
  name: string;
  owner: Aggregate;
  scope: Pick<NewQuestion, 'sessionId' | 'runId' | 'workPackageId' | 'turnId'>;
  /** Has it no longer claim to be running. */
  halt?: () => Promise<unknown>;
  giveUp: () => Promise<unknown>;
}

/** Finds what a job works for. */
@Injectable()
export class JobSubjects {
  constructor(
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly landings: LandingsService,
    private readonly conversations: ConversationsService,
    private readonly turnRecords: TurnRecords,
    private readonly turns: TurnsService,
    private readonly runs: RunsService,
    private readonly runControls: RunControlsService,
    private readonly packages: WorkPackagesService,
    private readonly packageControls: PackageControlsService,
    private readonly requirements: RequirementsService,
    private readonly requirementDecisions: RequirementDecisions,
  ) {}

  /** Null for upkeep, for which no one waits, and for work that has ended. */
  async of(data: JobData): Promise<JobSubject | null> {
    if (data.turnId) return this.ofTurn(data.turnId);
    if (data.validationId) return this.ofValidation(data.validationId);
    if (data.runId) return this.ofRun(data.runId);
    if (data.workPackageId) return this.ofPackage(data.workPackageId);
    if (data.requirementId) return this.ofRequirement(data.requirementId);
    return data.repositoryId && data.branch ? this.ofLanding(data.repositoryId, data.branch) : null;
  }

  private async ofTurn(turnId: string): Promise<JobSubject | null> {
    const { role, conversationId, endedAt } = await this.turns.get(turnId);
    if (endedAt) return null;
    const { owner, sessionId, runId, workPackageId } = scopeOf(await this.conversations.get(conversationId));
    return {
      name: `The ${role}’s turn`,
      owner,
      scope: { sessionId, runId, workPackageId, turnId },
      halt: () =>
        this.turnRecords.withLock(turnId, async (turn) => {
          if (turn.status === 'RUNNING') await this.turnRecords.moveTo(turn, 'QUEUED');
        }),
      giveUp: () => this.turns.cancel(turnId),
    };
  }

  private async ofValidation(validationId: string): Promise<JobSubject | null> {
    const validation = await this.validations.get(validationId);
    if (!isUnderWay(validation.status)) return null;
    const place = await this.inSession(validation.sessionId);
    return { name: labelOf(validation), ...place, giveUp: () => this.validations.cancel(validationId) };
  }

  private async ofLanding(repositoryId: string, branch: string): Promise<JobSubject | null> {
    const [landing] = await this.landings.active({ repositoryId, branch });
    if (!landing) return null;
    const place = await this.inSession(landing.sessionId);
    return {
      name: `The landing on ${branch}`,
      ...place,
      giveUp: () => this.landings.cancel(landing.sessionId),
    };
  }

  private async ofRun(runId: string): Promise<JobSubject | null> {
    const run = await this.runs.get(runId);
    if (hasRunEnded(run.status)) return null;
    return {
      name: `The run “${titleOf(run.goal)}”`,
      owner: ownerOfRun(run),
      scope: { sessionId: run.sessionId, runId },
      giveUp: () => this.runControls.cancel(runId),
    };
  }

  private async ofPackage(workPackageId: string): Promise<JobSubject | null> {
    const workPackage = await this.packages.get(workPackageId);
    if (!isLive(workPackage)) return null;
    return {
      name: `The package “${titleOf(workPackage.settings.title)}”`,
      owner: packageAggregate(workPackageId),
      scope: { sessionId: null, workPackageId },
      giveUp: () => this.packageControls.cancel({ workPackageId }),
    };
  }

  private async ofRequirement(requirementId: string): Promise<JobSubject | null> {
    const { state } = await this.requirements.get(requirementId);
    if (!isStep(state.status)) return null;
    return {
      name: `The requirement “${requirementTitle(state)}”`,
      owner: requirementAggregate(requirementId),
      scope: { sessionId: null },
      giveUp: () => this.requirementDecisions.cancel({ requirementId }),
    };
  }

  private async inSession(sessionId: string): Promise<Pick<JobSubject, 'owner' | 'scope'>> {
    const { workPackageId } = await this.sessions.get(sessionId);
    const runId = (await this.runs.underWayIn(sessionId))?.id ?? null;
    return { owner: sessionAggregate(sessionId), scope: { sessionId, runId, workPackageId } };
  }
}
