import type { ToolOutcome } from '@countersign/agents';
import {
  checksVerdict,
  excerpt,
  formatDuration,
  isAgentStep,
  messageOf,
  skillPrompt,
  type CheckResult,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SkillsService } from '../../agents/tools/skills/skills.service';
import { ToolsService } from '../../agents/tools/tools.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { ChecksService } from '../../change/validations/checks.service';
import { ValidationsService } from '../../change/validations/validations.service';
import { rethrowOutage } from '../../platform/database/outage';
import { Redaction } from '../../platform/redaction';
import { CheckFeedbackService } from './check-feedback.service';
import { isOverdue, type StepEntity } from './plan.entity';
import { RunQuestions } from './run-questions';
import { RunTurns } from './run-turns';
import { scopeOfRun, sessionIdOf, type RunEntity } from './run.entity';
import { RunsService } from './runs.service';
import { StepOutputService } from './step-output.service';
import { StepsService } from './steps.service';

export type StepResult =
  | { outcome: 'succeeded'; output: string }
  | { outcome: 'failed'; output: string | null; error: string }
  /** For a person. */
  | { outcome: 'waiting' }
  /** For an agent's turn. */
  | { outcome: 'delegated' };

interface StepCall {
  run: RunEntity;
  step: StepEntity;
  input: Record<string, unknown>;
  signal: AbortSignal;
}

const ERROR_LENGTH = 1000;

/** Carries out one step. After a wait it is called again, and goes on from where it was. */
@Injectable()
export class StepRunner {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly runs: RunsService,
    private readonly steps: StepsService,
    private readonly output: StepOutputService,
    private readonly turns: RunTurns,
    private readonly questions: RunQuestions,
    private readonly feedback: CheckFeedbackService,
  ) {}

  /** Whatever goes wrong is the step's failure. It rejects only for an outage of the database. */
  async run(
    run: RunEntity,
    step: StepEntity,
    input: StepCall['input'],
    signal: AbortSignal,
  ): Promise<StepResult> {
    try {
      const withheld = run.approval === 'EVERY_STEP' ? await this.withoutApproval(run, step) : null;
      const call = { run, step, input, signal };
      return (
        withheld ??
        (await (step.tool ? this.useTool(call, step.tool) : this.useSkill(call, step.skill ?? '')))
      );
    } catch (error) {
      rethrowOutage(error);
      return { outcome: 'failed', output: null, error: this.redaction.text(messageOf(error)) };
    }
  }

  private withoutApproval(known: RunEntity, step: StepEntity): Promise<StepResult | null> {
    return this.runs.withLock(known, async (run) => {
      const { status, approved, error } = (await this.steps.find(step.id)) ?? step;
      if (approved !== null) return approved ? null : { outcome: 'failed', output: null, error: error ?? '' };
      if (status !== 'CANCELLED') await this.questions.askStep(run, step);
      return { outcome: 'waiting' };
    });
  }

  private async useTool(call: StepCall, tool: string): Promise<StepResult> {
    const { run, step } = call;
    const result = await this.callTool(call, tool);
    if (result.outcome === 'waiting') {
      if (!isAgentStep(step)) return result;
      if (!isOverdue(step, run)) return { outcome: 'delegated' };
      // An agent's step runs alone, so every turn that is under way is its own.
      await this.turns.all('cancel', run);
      const error = `It timed out after ${formatDuration(step.timeoutMs)}. If it needs longer, raise its timeout.`;
      return { outcome: 'failed', output: null, error };
    }
    const { outcome, output } = result;
    return outcome === 'succeeded'
      ? { outcome, output }
      : { outcome, output, error: excerpt(output, ERROR_LENGTH) };
  }

  /** An agent follows the skill, and then the skill's checks decide. */
  private async useSkill(call: StepCall, name: string): Promise<StepResult> {
    const { run, step, input, signal } = call;
    const skill = await this.skills.get(run.projectId, name);
    const goal = skillPrompt({ goal: run.goal, task: step.description, input, skill });
    const worked = await this.useTool({ ...call, input: { goal } }, 'delegate');
    if (worked.outcome !== 'succeeded') return worked;

    const results: CheckResult[] = [];
    for (const wanted of skill.checks) {
      for (const queued of await this.checks.run({ sessionId: sessionIdOf(run), ...wanted, force: false })) {
        const validation = await this.validations.finished(queued, signal);
        results.push(await this.feedback.resultOf(validation.check ?? validation.command, validation));
      }
    }
    const verdict = checksVerdict(results);
    if (verdict.state === 'CANNOT_RUN') return { outcome: 'failed', output: null, error: verdict.reason };
    return verdict.state === 'FAILED'
      ? { outcome: 'failed', output: verdict.feedback, error: verdict.reason }
      : worked;
  }

  private async callTool({ run, step, input, signal }: StepCall, tool: string): Promise<ToolOutcome> {
    const writer = this.output.writerFor(step.id);
    try {
      return await this.tools.call({
        scope: scopeOfRun(run),
        key: step.id,
        tool,
        input,
        directory: await this.workspaces.upToDate(await this.sessions.get(sessionIdOf(run))),
        access: 'write',
        writes: step.writes,
        // No step runs unless its plan was approved, or the run was told to ask for nothing.
        preApproved: true,
        timeoutMs: step.timeoutMs,
        signal,
        onOutput: (text) => writer.write('stdout', text),
      });
    } finally {
      await writer.flush();
    }
  }
}
