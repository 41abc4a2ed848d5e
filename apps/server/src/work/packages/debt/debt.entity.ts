import type { DebtKind, DebtStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../../platform/database/record.entity';

@Entity('debts')
export class DebtEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  /** Null when it is the whole project's. */
  @Column('uuid', { nullable: true })
  workPackageId!: string | null;

  /** The key of the chunk whose review found it. */
  @Column('text', { nullable: true })
  foundIn!: string | null;

  @Column('text')
  kind!: DebtKind;

  @Column('text')
  text!: string;

  @Column('boolean')
  blocking!: boolean;

  /** While it has a chunk, `DebtService` reads this from what has become of that chunk. */
  @Column('text')
  status!: DebtStatus;

  /** The chunk that is to mend it. Null again once a person has ruled on it. */
  @Column('uuid', { nullable: true })
  chunkId!: string | null;

  @Column('text', { nullable: true })
  note!: string | null;

  @Column('text')
  registeredBy!: string;
}
