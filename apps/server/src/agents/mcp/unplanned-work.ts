import { CountersignError } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireReadable, RulesService } from '../../base/projects/rules.service';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';

const WRITTEN_DIRECTLY = 'Files written straight into the workspace';

/** No hidden work: what an agent changes is covered by a plan step, its own or one that is made for it. */
@Injectable()
export class UnplannedWork implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['turn.finished'], async (owner, { data }) => {
      // A run or a package has a plan of its own.
      if (owner.kind !== 'session' || data.runId || data.workPackageId) return;
      const session = await this.sessions.get(owner.id);
      if (await this.hasUncoveredChanges(session)) await this.register(session, WRITTEN_DIRECTLY);
    });
  }

  /** Call it before a change. `planStep` counts from 1. */
  async admit(session: SessionEntity, planStep: number | undefined): Promise<void> {
    if (planStep === undefined) return this.requireRelaxed(session);
    if (planStep <= (await this.notes.planSteps(session.id)).length) return;
    throw new CountersignError('NOT_FOUND', `The plan has no step ${planStep}. Add it with add_plan_step.`);
  }

  /** For what the latest checkpoint found on disk. It is kept either way. */
  async admitWritten(session: SessionEntity): Promise<void> {
    if (!(await this.hasUncoveredChanges(session))) return;
    await this.requireRelaxed(session);
    await this.register(session, WRITTEN_DIRECTLY);
  }

  async register({ id }: SessionEntity, title: string, reason?: string): Promise<void> {
    const details = reason ?? 'The agent gave no reason.';
    await this.notes.addPlanStep({ sessionId: id, title, details }, 'AD_HOC');
  }

  private async hasUncoveredChanges({ id, tree, baseTree }: SessionEntity): Promise<boolean> {
    return tree !== baseTree && (await this.notes.planSteps(id)).length === 0;
  }

  private async requireRelaxed(session: SessionEntity): Promise<void> {
    const { config } = requireReadable(
      await this.rules.inForce(await this.projects.get(session.projectId), session),
    );
    if (config.policy === 'relaxed') return;
    throw new CountersignError(
      'FORBIDDEN',
      "This project's policy is strict, so a change needs a plan step. Call add_plan_step, then try again; apply_changes takes its number as planStep.",
    );
  }
}
