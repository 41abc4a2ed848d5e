import { titleOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Origin } from '../../record/provenance/provenance.model';
import { ProvenanceService } from '../../record/provenance/provenance.service';
import { ChunksService } from './chunks.service';
import { WorkPackagesService } from './work-packages.service';

/** Names a session's package and chunk, and QA's last verdict with the tree that it was given on. */
@Injectable()
export class PackageProvenance implements OnModuleInit {
  constructor(
    private readonly provenance: ProvenanceService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
  ) {}

  onModuleInit(): void {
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
  }
}
