import { CountersignError, isStep, type RequirementEvent, type RequirementStep } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { Jobs } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { RequirementPrompts } from './prompts.service';
import { requirementAggregate, type RequirementEntity } from './requirement.entity';
import { REQUIREMENT_QUEUE, RequirementsService } from './requirements.service';

const CONCURRENCY = 2;

/** Starts the turn that a step needs, or hands its reply to core. It holds no worker in between. */
@Injectable()
export class RequirementAdvanceJob implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly turns: TurnsService,
    private readonly requirements: RequirementsService,
    private readonly prompts: RequirementPrompts,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(REQUIREMENT_QUEUE, CONCURRENCY, ({ requirementId }) => this.advance(requirementId));
    this.journal.subscribe(['turn.finished'], async ({ kind, id }) => {
      if (kind === 'requirement') await this.requirements.wake(id);
    });
  }

  private async advance(id: string): Promise<void> {
    const seen = await this.requirements.find(id);
    if (!seen || !isStep(seen.state.status)) return;
    try {
      if (seen.turnId === null) await this.startTurn(seen, seen.state.status);
      else await this.readTurn(seen, seen.state.status, seen.turnId);
    } catch (error) {
      // What a person can mend becomes a question. Anything else is left to the job's retries.
      if (!(error instanceof CountersignError)) throw error;
      await this.apply(seen, { type: 'FAILED', problem: error.message });
    }
  }

  private async startTurn(seen: RequirementEntity, step: RequirementStep): Promise<void> {
    const { role, instructions, text: prompt } = await this.prompts.build(seen, step);
    const owner = requirementAggregate(seen.id);
    const scope = { owner, projectId: seen.projectId, sessionId: null, runId: null, workPackageId: null };
    await this.ifUnchanged(seen, async (requirement) => {
      const turn = await this.turns.start({
        scope,
        role,
        instructions,
        prompt,
        access: 'read',
        mayAsk: false,
      });
      await this.requirements.awaitTurn(requirement, turn.id);
    });
  }

  private async readTurn(seen: RequirementEntity, step: RequirementStep, turnId: string): Promise<void> {
    const { endedAt, status, reply, failure } = await this.turns.get(turnId);
    if (!endedAt) return;
    if (status === 'SUCCEEDED') {
      await this.apply(seen, {
        type: 'REPLIED',
        reply: reply ?? '',
        facts: await this.prompts.facts(seen, step),
      });
      return;
    }
    const problem = failure ? `${failure.message} ${failure.nextAction}` : 'Its turn was cancelled.';
    await this.apply(seen, { type: 'FAILED', problem });
  }

  private apply(seen: RequirementEntity, event: RequirementEvent): Promise<void> {
    return this.ifUnchanged(seen, (requirement) => this.requirements.apply(requirement, event));
  }

  /** Whoever changed it meanwhile has queued a job of their own. */
  private ifUnchanged(
    seen: RequirementEntity,
    work: (locked: Locked<RequirementEntity>) => Promise<unknown>,
  ): Promise<void> {
    return this.requirements.withLock(seen.id, async (requirement) => {
      if (requirement.revision === seen.revision) await work(requirement);
    });
  }
}
