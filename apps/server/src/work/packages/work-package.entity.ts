import type {
  Amounts,
  Brief,
  ChunkDefinition,
  ChunkOrigin,
  ChunkStatus,
  EvidenceKind,
  EvidenceRole,
  Hold,
  PackageSettings,
  QaVerdict,
  TurnPurpose,
  WorkPackageStatus,
} from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** How a chunk's row spells the purpose JUDGE. */
export const STORED_JUDGE = 'REVIEW' as const;

@Entity('work_packages')
export class WorkPackageEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  /** Null when a person imported it, which counts as their own requirement. */
  @Column('uuid', { nullable: true })
  requirementId!: string | null;

  @Column('jsonb')
  settings!: PackageSettings;

  /** Counts the edits of its settings and chunks. */
  @Column('integer')
  version!: number;

  @Column('text')
  status!: WorkPackageStatus;

  @Column('text', { nullable: true })
  stopReason!: string | null;

  @Column('text', { nullable: true })
  branch!: string | null;

  /** The project's when it was approved. It keeps that, as a session does. */
  @Column('text', { nullable: true })
  targetBranch!: string | null;

  /** Where its branch left the target. */
  @Column('text', { nullable: true })
  baseCommit!: string | null;

  @Column('uuid', { nullable: true })
  reviewSessionId!: string | null;

  // The next six are core's PackageControls.
  @Column('text', { array: true })
  passedStops!: string[];

  @Column('boolean')
  paused!: boolean;

  @Column('boolean')
  finishing!: boolean;

  @Column('boolean')
  closeRequested!: boolean;

  @Column('text', { nullable: true })
  declined!: string | null;

  @Column('text', { nullable: true })
  fault!: string | null;

  /** The keys of the chunks that an early finish left behind. They wait for a resume. */
  @Column('text', { array: true })
  setAside!: string[];

  /** The limits in force: those of the settings, plus what a person has granted since. */
  @Column('jsonb')
  budget!: Amounts;

  /** Time spent ACTIVE, up to `activeSince`. */
  @Column('bigint')
  activeMs!: number;

  @Column('timestamptz', { nullable: true })
  activeSince!: Date | null;

  @Column('timestamptz', { nullable: true })
  archivedAt!: Date | null;
}

/** Its package's lock guards it. From `status` to `guidance` it is core's ChunkState. */
@Entity('chunks')
export class ChunkEntity extends RecordEntity {
  @Column('uuid')
  workPackageId!: string;

  @Column('integer')
  rank!: number;

  @Column('jsonb')
  definition!: ChunkDefinition;

  @Column('text')
  origin!: ChunkOrigin;

  @Column('text', { nullable: true })
  emergencyReason!: string | null;

  /** The key of the chunk that it is a part of. */
  @Column('text', { nullable: true })
  splitFrom!: string | null;

  /** The debt that it is to mend, or to help mend. */
  @Column('uuid', { nullable: true })
  debtId!: string | null;

  @Column('text')
  status!: ChunkStatus;

  @Column('integer')
  attempts!: number;

  @Column('integer')
  attemptLimit!: number;

  @Column('boolean')
  researched!: boolean;

  @Column('jsonb', { nullable: true })
  brief!: Brief | null;

  @Column('jsonb', { nullable: true })
  hold!: Hold | null;

  @Column('text', { array: true })
  guidance!: string[];

  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  /** The turn whose reply has not been read yet, and the content that it began with. */
  @Column('jsonb', { nullable: true })
  turn!: {
    id: string;
    purpose: Exclude<TurnPurpose, 'JUDGE'> | typeof STORED_JUDGE;
    baseCommit: string;
    tree: string;
  } | null;
}

@Entity('chunk_evidence')
export class ChunkEvidenceEntity extends RecordEntity {
  @Column('uuid')
  chunkId!: string;

  @Column('integer')
  attempt!: number;

  @Column('text')
  role!: EvidenceRole;

  @Column('text')
  kind!: EvidenceKind;

  @Column('text')
  text!: string;

  @Column('jsonb', { nullable: true })
  verdict!: QaVerdict | null;

  @Column('uuid', { nullable: true })
  turnId!: string | null;

  @Column('text', { nullable: true })
  baseCommit!: string | null;

  @Column('text', { nullable: true })
  tree!: string | null;
}
