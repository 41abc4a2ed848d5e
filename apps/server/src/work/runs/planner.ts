import {
  classifyPlannerReply,
  CountersignError,
  extractJson,
  PLANNER_ATTEMPTS,
  PLANNER_INSTRUCTIONS,
  PLANNER_REPLY_KEYS,
  plannerPrompt,
  plannerReplySchema,
  type PlannerReply,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { SkillsService } from '../../agents/tools/skills/skills.service';
import { ToolsService } from '../../agents/tools/tools.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireReadable, RulesService } from '../../base/projects/rules.service';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import type { Reading } from '../advancer';
import { EndingsService } from './endings.service';
import { PlanVetter, type Draft } from './plan-vetter';
import { PlansService } from './plans.service';
import { RunQuestions } from './run-questions';
import { scopeOfRun, type RunEntity } from './run.entity';
import { RunsService } from './runs.service';

type Understood =
  Exclude<PlannerReply, { kind: 'PLAN' }> | { kind: 'PLAN'; draft: Draft } | { kind: 'FAULT'; fault: string };

/** Asks for a plan, and makes what it can of the reply. */
@Injectable()
export class Planner {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly turns: TurnsService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly vetter: PlanVetter,
    private readonly questions: RunQuestions,
    private readonly endings: EndingsService,
  ) {}

  async ask({ seen, commit }: Reading<RunEntity>): Promise<void> {
    const project = await this.projects.get(seen.projectId);
    const targetBranch = seen.targetBranch ?? project.targetBranch;
    const rules = requireReadable(await this.rules.inForce(project, { targetBranch }));
    const prompt = plannerPrompt({
      goal: seen.goal,
      tools: await this.tools.list({ projectId: project.id, access: 'write' }),
      skills: await this.skills.list(project.id),
      observations: seen.observations,
      mayRefer: !seen.wasReferred,
      mustReproduce: await this.mustReproduce(seen),
      reproduction: (await this.plans.reproducing(seen.id))?.reproduction ?? null,
      fault: seen.replyFaults.at(-1) ?? null,
    });
    await commit(async (run) => {
      const turn = await this.turns.start({
        scope: scopeOfRun(run),
        role: 'planner',
        agent: run.agent,
        model: run.model,
        effort: run.effort,
        instructions: PLANNER_INSTRUCTIONS,
        prompt,
        access: 'read',
        ...(run.dryRun && { commit: rules.commit }),
        replySchema: plannerReplySchema(),
        mayAsk: !run.dryRun,
      });
      await this.runs.update(run, { turnId: turn.id });
    });
  }

  async read({ seen, commit }: Reading<RunEntity>, text: string): Promise<void> {
    const reply = await this.understand(seen, text);
    await commit(async (run) => {
      const replyFaults =
        reply.kind === 'FAULT' ? [...run.replyFaults, this.redaction.text(reply.fault)] : [];
      await this.runs.update(run, { turnId: null, replyFaults });
      await this.act(run, reply);
    });
  }

  private async act(run: Locked<RunEntity>, reply: Understood): Promise<unknown> {
    switch (reply.kind) {
      case 'PLAN':
        await this.plans.add(run, reply.draft, 'PLANNER');
        return this.runs.update(run, { phase: 'PROPOSE' });
      case 'CLARIFICATION':
        if (!run.dryRun) return this.questions.askClarification(run, reply.question);
        return this.endings.end(
          run,
          'DRY_RUN',
          `There is no plan yet. The planner would ask: ${reply.question}`,
        );
      case 'REFERRAL':
        if (!run.dryRun) return this.questions.askReferral(run, reply.reason);
        return this.endings.end(
          run,
          'DRY_RUN',
          `The planner would refer this to requirements review: ${reply.reason}`,
        );
      case 'FAULT':
        if (run.replyFaults.length < PLANNER_ATTEMPTS) {
          const summary = "The planner's reply could not be used, so it is asked again.";
          return this.runs.record(run, { type: 'plan.refused', summary, data: { fault: reply.fault } });
        }
        return this.endings.end(
          run,
          'FAILED',
          `The planner gave no usable plan in ${PLANNER_ATTEMPTS} tries. Reword the goal, or choose another planner. The last fault:\n${reply.fault}`,
        );
    }
  }

  private async understand(run: RunEntity, text: string): Promise<Understood> {
    const json = extractJson(text, PLANNER_REPLY_KEYS);
    if (!json.ok) return { kind: 'FAULT', fault: json.problem };
    const reply = classifyPlannerReply(json.value);
    if (reply.kind === 'REFERRAL' && run.wasReferred) {
      return {
        kind: 'FAULT',
        fault: 'This goal cannot be referred to requirements review. Plan it, or ask for a clarification.',
      };
    }
    if (reply.kind !== 'PLAN') return reply;
    try {
      return {
        kind: 'PLAN',
        draft: await this.vetter.vet(run, reply.plan, await this.mustReproduce(run)),
      };
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { kind: 'FAULT', fault: error.message };
    }
  }

  private async mustReproduce({ id, mode }: RunEntity): Promise<boolean> {
    return mode === 'DEBUG' && (await this.plans.reproducing(id)) === null;
  }
}
