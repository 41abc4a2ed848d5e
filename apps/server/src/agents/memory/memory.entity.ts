import type { MemoryScope, MemorySource } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';
import { RecordEntity } from '../../platform/database/record.entity';

export type MemoryUseKind = 'CAPTURED' | 'GIVEN';

/** Its position moves to the end each time it is stated. Only `MemoryStore` writes it, and reads its embedding. */
@Entity('memories')
export class MemoryEntity extends RecordEntity {
  /** The same for every way of saying this fact. */
  @Column('text')
  fingerprint!: string;

  /** Where it was said. Null for user scope. */
  @Column('uuid', { nullable: true })
  projectId!: string | null;

  @Column('uuid', { nullable: true })
  repositoryId!: string | null;

  @Column('text')
  text!: string;

  @Column('text')
  scope!: MemoryScope;

  @Column('text')
  source!: MemorySource;

  @Column('double precision')
  confidence!: number;

  @Column('text', { nullable: true })
  domain!: string | null;

  @Column('timestamptz', { nullable: true })
  validUntil!: Date | null;

  @Column('text', { nullable: true })
  conflictGroup!: string | null;

  @Column('integer')
  sourcePriority!: number;

  @Column('uuid', { array: true })
  relatedIds!: string[];
}

/** What a session had to do with a memory. */
@Entity('memory_uses')
export class MemoryUseEntity extends SessionRecordEntity {
  @Column('uuid')
  memoryId!: string;

  @Column('text')
  kind!: MemoryUseKind;

  /** Whose prompts held it. */
  @Column('text', { array: true })
  roles!: string[];

  /** When the memory's text was last corrected, if that was after this use. */
  @Column('timestamptz', { nullable: true })
  correctedAt!: Date | null;
}
