import {
  coveredCriteria,
  criteriaInPlace,
  latestVersion,
  requirementImpact,
  type CoveringChunk,
  type PlanFacts,
  type PlannedPackageFacts,
  type ProposedPlan,
  type RequirementImpact,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { AttachmentsService } from '../../agents/attachments/attachments.service';
import { ChunksService } from '../packages/chunks.service';
import { PackageControlsService } from '../packages/controls.service';
import { DefinitionsService } from '../packages/definitions.service';
import { OutcomesService } from '../packages/outcomes.service';
import { ChunkEntity, type WorkPackageEntity } from '../packages/work-package.entity';
import { WorkPackagesService } from '../packages/work-packages.service';
import type { PlanLink, RequirementEntity } from './requirement.entity';

interface PlannedPackage extends PlannedPackageFacts {
  version: number;
  workPackage: WorkPackageEntity;
  chunks: CoveringChunk[];
}

/** The packages that were drafted from a requirement, as they are now. */
@Injectable()
export class PlannedWork {
  constructor(
    private readonly attachments: AttachmentsService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly controls: PackageControlsService,
    private readonly outcomes: OutcomesService,
  ) {}

  /** Oldest first. */
  async all({ plans, state }: RequirementEntity): Promise<PlannedPackage[]> {
    const drafts = state.versions.map(({ draft }) => draft);
    const planned = [];
    for (const { workPackageId, version, coverage } of plans) {
      const { delivery, outcomeOf } = await this.outcomes.of(workPackageId);
      const all = await this.chunks.list(workPackageId);
      const chunks = all.map((chunk) => {
        const { definition, status } = chunk;
        const outcome = outcomeOf(chunk).kind;
        const criteria =
          outcome === 'SPLIT' ? [] : coveredCriteria(definition, wholesOf(chunk, all), coverage, drafts);
        return { workPackageId, key: definition.key, status, outcome, criteria };
      });
      planned.push({ version, workPackage: await this.packages.get(workPackageId), delivery, chunks });
    }
    return planned;
  }

  async uncancelled(requirement: RequirementEntity): Promise<PlannedPackage[]> {
    return (await this.all(requirement)).filter(({ workPackage }) => workPackage.status !== 'CANCELLED');
  }

  /** Null unless the latest version is newer than the package. */
  async impact(requirement: RequirementEntity): Promise<RequirementImpact | null> {
    const latest = latestVersion(requirement.state);
    const planned = await this.uncancelled(requirement);
    const newest = planned.at(-1);
    if (!latest || !newest || newest.version === latest.number) return null;
    const chunks = planned
      .flatMap((one) => one.chunks)
      .filter(({ outcome }) => outcome === 'PENDING' || outcome === 'DELIVERED');
    return requirementImpact(latest.draft, chunks);
  }

  async facts(requirement: RequirementEntity): Promise<PlanFacts> {
    const wanted = latestVersion(requirement.state)?.draft.acceptance ?? [];
    return {
      checks: await this.definitions.checkNames(requirement.projectId),
      landed: criteriaInPlace(wanted, await this.all(requirement)),
    };
  }

  /** Makes a DRAFT package, in place of any earlier one that nobody has approved. */
  async draft(requirement: RequirementEntity, { definition, coverage }: ProposedPlan): Promise<PlanLink> {
    const { id } = await this.definitions.create(requirement.projectId, definition, requirement.id);
    const holder = { projectId: requirement.projectId, sessionId: null, ownerId: id };
    await this.attachments.keep(holder, await this.attachments.of(requirement.id));
    for (const { workPackageId } of requirement.plans) {
      await this.packages.withLock(workPackageId, async ({ status }) => {
        if (status === 'DRAFT') await this.controls.cancel({ workPackageId });
      });
    }
    return { workPackageId: id, version: requirement.state.versions.length, coverage };
  }
}

/** The keys of the chunk that this one is a part of, and of those that that is a part of. */
function wholesOf({ splitFrom }: ChunkEntity, all: readonly ChunkEntity[]): string[] {
  const whole = all.find(({ definition }) => definition.key === splitFrom);
  return whole ? [whole.definition.key, ...wholesOf(whole, all)] : [];
}
