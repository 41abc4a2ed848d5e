import { CountersignError, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireUsersBranch } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import type { Locked } from '../../platform/journal/lock';
import { requireVersion } from '../../platform/versions';
import { LandingQuestions } from '../review/landing-questions';
import type { SetSessionTargetInput } from './target.model';

/** The base stays, so the next merge carries the session's own change to the new branch, and nothing of the old. */
@Injectable()
export class SessionTargets {
  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly questions: LandingQuestions,
  ) {}

  async set({ sessionId, targetBranch, replaces }: SetSessionTargetInput): Promise<SessionEntity> {
    const { projectId } = await this.sessions.get(sessionId);
    await this.stores.branchHead(await this.projects.get(projectId), requireUsersBranch(targetBranch));
    return this.sessions.withLock(sessionId, async (session) => {
      requireOpen(session);
      requireVersion('Its target branch', session.targetBranch, replaces);
      const obstacle = whyItKeepsItsTarget(session);
      if (obstacle) throw new CountersignError('CONFLICT', `Session ${shortId(session.id)} ${obstacle}`);
      await this.move(session, targetBranch);
      return session;
    });
  }

  async move(session: Locked<SessionEntity>, targetBranch: string): Promise<void> {
    if (session.targetBranch === targetBranch) return;
    const summary = `Changed the target branch from ${session.targetBranch} to ${targetBranch}.`;
    await this.sessions.update(session, { targetBranch, obstacle: null });
    await this.sessions.record(session.id, { type: 'session.retargeted', summary, data: { targetBranch } });
    await this.questions.sync(session.id, 'The session has another target branch now.');
  }
}

function whyItKeepsItsTarget({
  workPackageId,
  mergeHead,
  rulesBranch,
  driver,
}: SessionEntity): string | null {
  if (workPackageId !== null || rulesBranch !== null)
    return 'lands where its work package does. If that branch was renamed, use `countersign project set`.';
  if (mergeHead !== null) return 'merges an upstream into its own branch. Cancel it instead.';
  return driver === null ? null : `is driven by a ${driver}. Wait for that to end, or cancel it.`;
}
