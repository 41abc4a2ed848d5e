import { randomUUID } from 'node:crypto';
import { AGENT_INSTRUCTIONS, agentPrompt, CountersignError, describeResult } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { PermissionsService } from '../../agents/permissions/permissions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { ChecksService } from '../../change/validations/checks.service';
import { ValidationsService } from '../../change/validations/validations.service';
import { Jobs } from '../../platform/jobs/jobs';
import type { Locked } from '../../platform/journal/lock';
import type { Reading } from '../advancer';
import { CheckFeedbackService } from './check-feedback.service';
import { EXECUTE_QUEUE } from './execute.job';
import type { PlanEntity } from './plan.entity';
import { PlansService } from './plans.service';
import { scopeOfRun, sessionIdOf, type RunEntity } from './run.entity';
import { RunsService } from './runs.service';

/** One attempt at the goal, from its start to its verdict. */
@Injectable()
export class AttemptsService {
  constructor(
    private readonly jobs: Jobs,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly permissions: PermissionsService,
    private readonly turns: TurnsService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly feedback: CheckFeedbackService,
  ) {}

  async approve(run: Locked<RunEntity>): Promise<void> {
    await this.plans.moveTo(run, await this.plans.current(run.id), 'APPROVED');
    await this.runs.update(run, { phase: 'BEGIN' });
  }

  async begin({ seen, commit }: Reading<RunEntity>): Promise<void> {
    // What a person has written in the workspace meanwhile must outlast a failure of the plan.
    const checkpoint = await this.checkpoints.take(sessionIdOf(seen));
    await commit(async (run) => {
      await this.plans.begin(await this.plans.current(run.id), checkpoint.id);
      await this.runs.update(run, { phase: 'EXECUTE', iteration: run.iteration + 1 });
    });
  }

  async execute(run: Locked<RunEntity>): Promise<void> {
    if (run.executorId !== null) return;
    const executorId = randomUUID();
    await this.runs.update(run, { executorId });
    await this.jobs.enqueue(EXECUTE_QUEUE, { runId: run.id, executorId, projectId: run.projectId });
  }

  async askAgent(run: Locked<RunEntity>): Promise<void> {
    const { id: turnId, conversationId } = await this.turns.start({
      scope: scopeOfRun(run),
      role: 'developer',
      agent: run.agent,
      model: run.model,
      effort: run.effort,
      conversationId: run.conversationId,
      instructions: AGENT_INSTRUCTIONS,
      prompt: agentPrompt(run.goal, run.observations.at(-1) ?? null),
      access: 'write',
    });
    await this.runs.update(run, { turnId, conversationId, iteration: run.iteration + 1 });
  }

  async check({ seen, commit }: Reading<RunEntity>): Promise<void> {
    const latest = await this.plans.latest(seen.id);
    const reproducing = latest?.reproduction ? latest : await this.plans.reproducing(seen.id);
    // A reproduction may well add a failing test, so the checks come only with the fix.
    if (!latest?.reproduction) await this.feedback.start(sessionIdOf(seen));
    const reproductionId = reproducing && (await this.reproduce(seen, reproducing));
    await commit((run) => this.runs.update(run, { phase: 'CHECK', turnId: null, reproductionId }));
  }

  async keepReproduction(run: Locked<RunEntity>): Promise<void> {
    const plan = await this.plans.current(run.id);
    const result = await this.feedback.resultOf(
      'reproduction',
      await this.validations.get(run.reproductionId ?? ''),
    );
    await this.plans.moveTo(run, plan, 'SUCCEEDED');
    const observation = `Plan ${plan.version} reproduced the failure, and its changes are in place.\n${describeResult(result)}`;
    // The fix is the second half of the same attempt.
    await this.runs.observe(run, observation, { phase: 'PLAN', iteration: run.iteration - 1 });
  }

  async retry(run: Locked<RunEntity>, reason: string, feedback: string): Promise<void> {
    if (run.mode === 'AGENT') {
      await this.runs.observe(run, feedback, { phase: 'WORK' });
      await this.runs.record(run, { type: 'run.retried', summary: `${reason} The agent hears why.` });
      return;
    }
    const plan = await this.plans.current(run.id);
    await this.plans.moveTo(run, plan, 'FAILED', `${reason}\n\n${feedback}`);
    const observation = `Plan ${plan.version} failed, and its changes were undone. ${reason}\nThe plan was: ${JSON.stringify(plan.document)}\n${feedback}`;
    await this.runs.observe(run, observation, { phase: 'REWIND' });
  }

  async rewind({ seen, commit }: Reading<RunEntity>): Promise<void> {
    const { startCheckpointId: checkpointId } = await this.plans.current(seen.id);
    if (checkpointId !== null) await this.checkpoints.restore({ sessionId: sessionIdOf(seen), checkpointId });
    await commit((run) => this.runs.update(run, { phase: 'PLAN' }));
  }

  /** It runs as a validation, on the tree and not the folder. Its plan's approval covers it, short of a deny rule. */
  private async reproduce(run: RunEntity, plan: PlanEntity): Promise<string | null> {
    const { reproduction: command = '' } = this.plans.exact(plan);
    const decision = await this.permissions.decide({
      scope: scopeOfRun(run),
      key: `${plan.id} reproduction`,
      request: { tool: 'shell', title: 'Run the reproduction', paths: [], command, details: null },
      preApproved: true,
      mayAsk: false,
    });
    if (decision !== 'allow') {
      const message = `A permission rule denies the reproduction, ${command}. Change the rule, or give a plan with another command.`;
      throw new CountersignError('FORBIDDEN', message);
    }
    const [validation] = await this.checks.run({ sessionId: sessionIdOf(run), command, force: true });
    return validation?.id ?? null;
  }
}
