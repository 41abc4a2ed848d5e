import type { ChunkCoverage, RequirementState } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';
import type { Aggregate } from '../../platform/journal/lock';

/** A package that was drafted from one version, and the criteria that each of its chunks was to serve. */
export interface PlanLink {
  workPackageId: string;
  version: number;
  coverage: ChunkCoverage[];
}

@Entity('requirements')
export class RequirementEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  /** The run whose planner referred it. */
  @Column('uuid', { nullable: true })
  runId!: string | null;

  @Column('jsonb')
  state!: RequirementState;

  /** Counts its changes, so that work begun from an older state is dropped. */
  @Column('integer')
  revision!: number;

  /** The turn whose reply the present step waits for. */
  @Column('uuid', { nullable: true })
  turnId!: string | null;

  /** Oldest first. */
  @Column('jsonb')
  plans!: PlanLink[];
}

export function requirementAggregate(id: string): Aggregate {
  return { kind: 'requirement', id };
}
