import {
  CountersignError,
  requirementPrompt,
  STEP_ROLES,
  type PlanFacts,
  type RequirementStep,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { RolesService } from '../../base/roles/roles.service';
import { digest } from '../../platform/digest';
import { PlannedWork } from './planned-work.service';
import type { RequirementEntity } from './requirement.entity';
import type { RequirementPromptArgs } from './requirement.input';
import type { RequirementPromptModel } from './requirement.model';
import { RequirementsService } from './requirements.service';

/** Builds a requirement's prompts from its present state, for its turns and for previews alike. */
@Injectable()
export class RequirementPrompts {
  constructor(
    private readonly roles: RolesService,
    private readonly requirements: RequirementsService,
    private readonly work: PlannedWork,
  ) {}

  /** Drafting needs none, so a broken countersign.yml does not hold it up. */
  async facts(requirement: RequirementEntity, step: RequirementStep): Promise<PlanFacts> {
    if (step === 'DRAFTING' || step === 'REVIEWING') return { checks: [], landed: [] };
    return this.work.facts(requirement);
  }

  async build(requirement: RequirementEntity, step: RequirementStep): Promise<RequirementPromptModel> {
    const role = STEP_ROLES[step];
    const instructions = await this.roles.instructions(requirement.projectId, role);
    const text = requirementPrompt(requirement.state, step, await this.facts(requirement, step));
    return { role, instructions, text, stamp: digest(instructions, text).slice(0, 16) };
  }

  async preview({ requirementId, step, stamp }: RequirementPromptArgs): Promise<RequirementPromptModel> {
    const prompt = await this.build(await this.requirements.get(requirementId), step);
    if ((stamp ?? prompt.stamp) === prompt.stamp) return prompt;
    throw new CountersignError(
      'STALE',
      'The requirement has changed since that prompt was built. Preview it again.',
    );
  }
}
