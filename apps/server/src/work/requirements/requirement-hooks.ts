import { requirementTitle, shortId } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProvenanceService } from '../../record/provenance/provenance.service';
import { WorkPackagesService } from '../packages/work-packages.service';
import { Referrals } from '../runs/referrals';
import { RequirementsService } from './requirements.service';

/** What lower features get from requirements without knowing of them. */
@Injectable()
export class RequirementHooks implements OnModuleInit {
  constructor(
    private readonly referrals: Referrals,
    private readonly provenance: ProvenanceService,
    private readonly packages: WorkPackagesService,
    private readonly requirements: RequirementsService,
  ) {}

  onModuleInit(): void {
    this.referrals.register(async ({ runId, projectId, goal, reason }) => {
      const source = `${goal}\n\nA run's planner referred this to requirements review: ${reason}`;
      const id = shortId((await this.requirements.add({ projectId, source }, runId)).id);
      return `It is now requirement ${id}. See \`countersign requirement show ${id}\`.`;
    });
    this.provenance.addSource(async ({ workPackageId }) => {
      const id = workPackageId && (await this.packages.get(workPackageId)).requirementId;
      if (!id) return {};
      const { state, plans } = await this.requirements.get(id);
      // An amendment must not change what earlier work is said to come from.
      const versions = state.versions.slice(
        0,
        plans.find((plan) => plan.workPackageId === workPackageId)?.version,
      );
      const title = `${requirementTitle({ ...state, versions })} (version ${versions.length})`;
      return { origins: [{ kind: 'REQUIREMENT', id, title }] };
    });
  }
}
