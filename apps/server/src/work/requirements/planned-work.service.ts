import {
  coveredCriteria,
  deliveredCriteria,
  latestVersion,
  requirementImpact,
  type CoveringChunk,
  type PlanFacts,
  type ProposedPlan,
  type RequirementImpact,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ChunksService } from '../packages/chunks.service';
import { PackageControlsService } from '../packages/controls.service';
import { DefinitionsService } from '../packages/definitions.service';
import type { WorkPackageEntity } from '../packages/work-package.entity';
import { WorkPackagesService } from '../packages/work-packages.service';
import type { PlanLink, RequirementEntity } from './requirement.entity';

interface PlannedPackage {
  version: number;
  workPackage: WorkPackageEntity;
  chunks: CoveringChunk[];
}

/** The packages that were drafted from a requirement, as they are now. */
@Injectable()
export class PlannedWork {
  constructor(
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly controls: PackageControlsService,
  ) {}

  /** Oldest first. */
  async all({ plans, state }: RequirementEntity): Promise<PlannedPackage[]> {
    const drafts = state.versions.map(({ draft }) => draft);
    const planned = [];
    for (const { workPackageId, version, coverage } of plans) {
      const chunks = (await this.chunks.list(workPackageId)).map(({ definition, status }) => ({
        workPackageId,
        key: definition.key,
        status,
        criteria: coveredCriteria(definition, coverage, drafts),
      }));
      planned.push({ version, workPackage: await this.packages.get(workPackageId), chunks });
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
    const chunks = planned.flatMap((one) => one.chunks).filter(({ status }) => status !== 'CANCELLED');
    return requirementImpact(latest.draft, chunks);
  }

  async facts(requirement: RequirementEntity): Promise<PlanFacts> {
    const criteria = (await this.all(requirement))
      .flatMap(({ workPackage, chunks }) => (workPackage.status === 'COMPLETED' ? [chunks] : []))
      .flatMap(deliveredCriteria);
    const wanted = latestVersion(requirement.state)?.draft.acceptance ?? [];
    return {
      checks: await this.definitions.checkNames(requirement.projectId),
      landed: wanted.filter((criterion) => criteria.includes(criterion)),
    };
  }

  /** Makes a DRAFT package, in place of any earlier one that nobody has approved. */
  async draft(requirement: RequirementEntity, { definition, coverage }: ProposedPlan): Promise<PlanLink> {
    const { id } = await this.definitions.create(requirement.projectId, definition, requirement.id);
    for (const { workPackageId } of requirement.plans) {
      await this.packages.withLock(workPackageId, async ({ status }) => {
        if (status === 'DRAFT') await this.controls.cancel({ workPackageId });
      });
    }
    return { workPackageId: id, version: requirement.state.versions.length, coverage };
  }
}
