import type { CheckpointKind, FileChange } from '@countersign/core';
import type { Conflict } from '@countersign/workspace';
import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

export interface RecordedChange {
  type: FileChange['type'];
  path?: string | null;
  to?: string | null;
}

@Entity('checkpoints')
export class CheckpointEntity extends SessionRecordEntity {
  @Column('integer')
  number!: number;

  @Column('text')
  kind!: CheckpointKind;

  @Column('text')
  description!: string;

  @Column('text')
  commit!: string;

  @Column('text')
  tree!: string;

  /** Each checkpoint has its own base: restoring one from before a merge undoes the merge too. */
  @Column('text')
  baseCommit!: string;

  @Column('text')
  baseTree!: string;

  @Column('jsonb')
  conflicts!: Conflict[];
}

/** What a batch asked for. Its content is in the checkpoint, never here. */
@Entity('change_batches')
export class ChangeBatchEntity extends SessionRecordEntity {
  @Column('text', { nullable: true })
  description!: string | null;

  @Column('jsonb')
  changes!: RecordedChange[];

  @Column('uuid', { nullable: true })
  checkpointId!: string | null;

  @Column('text', { nullable: true })
  error!: string | null;
}
