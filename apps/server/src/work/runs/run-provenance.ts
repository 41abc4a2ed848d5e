import { titleOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProvenanceService } from '../../record/provenance/provenance.service';
import { RunsService } from './runs.service';

/** Names the runs that worked in a session. */
@Injectable()
export class RunProvenance implements OnModuleInit {
  constructor(
    private readonly provenance: ProvenanceService,
    private readonly runs: RunsService,
  ) {}

  onModuleInit(): void {
    this.provenance.addSource(async (session) => {
      const runs = await this.runs.ofSession(session.id);
      return { origins: runs.map(({ id, goal }) => ({ kind: 'RUN', id, title: titleOf(goal) })) };
    });
  }
}
