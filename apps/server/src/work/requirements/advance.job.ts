import { isStep, outcomeOfTurn, type RequirementStep } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { Journal } from '../../platform/journal/journal';
import { Advancer, type Course, type Look, type Move, type Reading } from '../advancer';
import { RequirementPrompts } from './prompts.service';
import { requirementAggregate, type RequirementEntity } from './requirement.entity';
import { REQUIREMENT_QUEUE, RequirementsService } from './requirements.service';

/** Starts the turn that a step needs, or hands its reply to core. It holds no worker in between. */
@Injectable()
export class RequirementAdvanceJob implements Course<RequirementEntity>, OnModuleInit {
  readonly name = 'requirement';

  constructor(
    private readonly journal: Journal,
    private readonly turns: TurnsService,
    private readonly requirements: RequirementsService,
    private readonly prompts: RequirementPrompts,
    private readonly advancer: Advancer,
  ) {}

  onModuleInit(): void {
    this.advancer.drive(this, { queue: REQUIREMENT_QUEUE, key: 'requirementId', workers: 2 });
    this.journal.subscribe(['turn.finished'], async ({ kind, id }) => {
      if (kind === 'requirement') await this.requirements.wake(id);
    });
  }

  async look(id: string): Promise<Look<RequirementEntity> | null> {
    const seen = await this.requirements.find(id);
    return seen && { seen, isUnchanged: ({ revision }) => revision === seen.revision };
  }

  withLock({ id }: RequirementEntity, move: Move<RequirementEntity>): Promise<unknown> {
    return this.requirements.withLock(id, move);
  }

  async step(reading: Reading<RequirementEntity>): Promise<boolean> {
    const { seen, commit } = reading;
    const step = seen.state.status;
    if (!isStep(step)) return false;
    if (seen.turnId === null) return this.startTurn(reading, step);
    const turn = outcomeOfTurn(await this.turns.get(seen.turnId));
    if (turn.state === 'REPLIED') {
      const event = {
        type: 'REPLIED',
        reply: turn.reply,
        facts: await this.prompts.facts(seen, step),
      } as const;
      await commit((requirement) => this.requirements.apply(requirement, event));
    } else if (turn.state !== 'UNDER_WAY') {
      await this.stop(reading, turn.state === 'FAILED' ? turn.problem : 'Its turn was cancelled.');
    }
    // Whatever leaves it at a step has queued a job.
    return false;
  }

  stop({ commit }: Reading<RequirementEntity>, problem: string): Promise<void> {
    return commit((requirement) => this.requirements.apply(requirement, { type: 'FAILED', problem }));
  }

  private async startTurn(
    { seen, commit }: Reading<RequirementEntity>,
    step: RequirementStep,
  ): Promise<false> {
    const { role, instructions, text: prompt } = await this.prompts.build(seen, step);
    const owner = requirementAggregate(seen.id);
    const scope = { owner, projectId: seen.projectId, sessionId: null, runId: null, workPackageId: null };
    const request = { scope, role, instructions, prompt, access: 'read', mayAsk: false } as const;
    await commit(async (locked) => this.requirements.awaitTurn(locked, (await this.turns.start(request)).id));
    return false;
  }
}
