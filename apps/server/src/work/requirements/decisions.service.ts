import {
  approvedVersion,
  CountersignError,
  eventOfAnswer,
  latestVersion,
  parseDraft,
  parseDraftValue,
  REQUIREMENT_TOPICS,
  requireSeenVersion,
  shortId,
  type RequirementEvent,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import { currentActor } from '../../platform/auth/actor';
import { requireText } from '../../platform/input';
import { isLive } from '../packages/work-packages.service';
import { PlannedWork } from './planned-work.service';
import type { RequirementEntity } from './requirement.entity';
import type {
  ApproveRequirementInput,
  ChangeRequirementInput,
  PlanRequirementInput,
  RequirementInput,
} from './requirement.input';
import { RequirementsService } from './requirements.service';

/** What a person does to a requirement, directly or by an answer. */
@Injectable()
export class RequirementDecisions implements OnModuleInit {
  constructor(
    private readonly answers: AnswersService,
    private readonly requirements: RequirementsService,
    private readonly work: PlannedWork,
  ) {}

  onModuleInit(): void {
    for (const topic of REQUIREMENT_TOPICS) {
      this.answers.handle(topic, {
        apply: async ({ lock, ownerId, subject, answer, comment }) => {
          const requirement = await this.requirements.get(ownerId);
          const given = {
            topic,
            subject,
            answer: answer ?? '',
            comment,
            ...(await this.approval(requirement)),
          };
          await this.requirements.apply(lock.guard(requirement), eventOfAnswer(given));
        },
      });
    }
  }

  edit(input: ChangeRequirementInput): Promise<RequirementEntity> {
    return this.change(input, ({ id, state }) => {
      if (!latestVersion(state)?.approvedBy) return;
      const message = `The latest version is approved. Change it with \`countersign requirement amend ${shortId(id)}\`.`;
      throw new CountersignError('CONFLICT', message);
    });
  }

  amend(input: ChangeRequirementInput): Promise<RequirementEntity> {
    return this.change(input, ({ id, state }) => {
      if (approvedVersion(state)) return;
      const message = `No version is approved yet. Change it with \`countersign requirement edit ${shortId(id)}\`.`;
      throw new CountersignError('CONFLICT', message);
    });
  }

  /** Approving twice is harmless. */
  approve({ requirementId, version }: ApproveRequirementInput): Promise<RequirementEntity> {
    return this.requirements.withLock(requirementId, async (requirement) => {
      const latest = latestVersion(requirement.state);
      if (latest?.number === version && latest.approvedBy !== null) return requirement;
      return this.requirements.apply(requirement, {
        type: 'APPROVED',
        version,
        ...(await this.approval(requirement)),
      });
    });
  }

  plan({ requirementId, guidance }: PlanRequirementInput): Promise<RequirementEntity> {
    return this.requirements.withLock(requirementId, async (requirement) => {
      const running = (await this.work.all(requirement)).find(({ workPackage }) => isLive(workPackage));
      if (running) {
        const message = `Its package ${shortId(running.workPackage.id)} is under way. Edit that, or plan again once it has landed or is cancelled.`;
        throw new CountersignError('CONFLICT', message);
      }
      return this.requirements.apply(requirement, {
        type: 'PLAN_REQUESTED',
        guidance: guidance?.trim() ?? null,
      });
    });
  }

  cancel({ requirementId }: RequirementInput): Promise<RequirementEntity> {
    return this.requirements.withLock(requirementId, async (requirement) =>
      requirement.state.status === 'CANCELLED'
        ? requirement
        : await this.requirements.apply(requirement, { type: 'CANCELLED' }),
    );
  }

  private change(
    input: ChangeRequirementInput,
    requireAllowed: (requirement: RequirementEntity) => void,
  ): Promise<RequirementEntity> {
    const event = eventOfChange(input);
    return this.requirements.withLock(input.requirementId, (requirement) => {
      requireAllowed(requirement);
      if (typeof input.version === 'number') requireSeenVersion(requirement.state, input.version);
      return this.requirements.apply(requirement, event);
    });
  }

  private async approval(requirement: RequirementEntity): Promise<{ by: string; hasPackage: boolean }> {
    return { by: currentActor().name, hasPackage: (await this.work.uncancelled(requirement)).length > 0 };
  }
}

function eventOfChange({
  draft = null,
  text = null,
  request = null,
}: ChangeRequirementInput): RequirementEvent {
  if ([draft, text, request].filter((given) => given !== null).length !== 1)
    throw new CountersignError('BAD_INPUT', 'Give exactly one of draft, text and request.');
  if (request !== null)
    return { type: 'CHANGE_REQUESTED', request: requireText(request, 'request', 'Say what should change.') };
  const parsed = text === null ? parseDraftValue(structuredClone(draft)) : parseDraft(text);
  return { type: 'EDITED', draft: parsed, by: currentActor().name };
}
