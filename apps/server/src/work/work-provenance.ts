import { requirementTitle, titleOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Origin } from '../record/provenance/provenance.model';
import { ProvenanceService } from '../record/provenance/provenance.service';
import { ChunksService } from './packages/chunks.service';
import { WorkPackagesService } from './packages/work-packages.service';
import { RequirementsService } from './requirements/requirements.service';
import { RunsService } from './runs/runs.service';

/** Names a session's runs, package, chunk and requirement, and QA's last verdict with the tree that it was given on. */
@Injectable()
export class WorkProvenance implements OnModuleInit {
  constructor(
    private readonly provenance: ProvenanceService,
    private readonly runs: RunsService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly requirements: RequirementsService,
  ) {}

  onModuleInit(): void {
    this.provenance.addSource(async (session) => {
      const runs = await this.runs.ofSession(session.id);
      return { origins: runs.map(({ id, goal }) => ({ kind: 'RUN', id, title: titleOf(goal) })) };
    });
    this.provenance.addSource(async (session) => {
      if (session.workPackageId === null) return {};
      const { id, settings } = await this.packages.get(session.workPackageId);
      const whole: Origin = { kind: 'WORK_PACKAGE', id, title: titleOf(settings.title) };
      const chunk = await this.chunks.ofSession(session.id);
      if (!chunk) return { origins: [whole] };
      const { key, goal } = chunk.definition;
      const { verdict, tree } = (await this.chunks.evidence(chunk)).findLast((one) => one.verdict) ?? {};
      return {
        origins: [whole, { kind: 'CHUNK', id, title: `${key}: ${titleOf(goal)}` }],
        verdicts: verdict && tree ? [{ role: 'qa', verdict: verdict.verdict, tree }] : [],
      };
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
