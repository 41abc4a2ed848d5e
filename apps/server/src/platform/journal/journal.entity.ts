import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The end of one aggregate's chain. Its row lock is the aggregate's lock. */
@Entity('journal_heads')
export class JournalHeadEntity {
  @PrimaryColumn('text')
  aggregateKind!: string;

  @PrimaryColumn('uuid')
  aggregateId!: string;

  @Column('integer')
  sequence!: number;

  @Column('text')
  hash!: string;
}

/** Append-only: a trigger refuses updates and deletes. */
@Entity('journal_entries')
export class JournalEntryEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  aggregateKind!: string;

  @Column('uuid')
  aggregateId!: string;

  @Column('integer')
  sequence!: number;

  @Column('text')
  type!: string;

  @Column('text')
  actorKind!: string;

  @Column('text')
  actor!: string;

  @Column('text')
  payloadDigest!: string;

  @Column('text')
  hash!: string;

  @Column('timestamptz')
  createdAt!: Date;
}

/** Kept apart so that it can be erased, salt and all, while the chain still verifies. */
@Entity('journal_payloads')
export class JournalPayloadEntity {
  @PrimaryColumn('uuid')
  entryId!: string;

  @Column('text')
  salt!: string;

  /** JSON as text, because jsonb would not keep the bytes that were digested. */
  @Column('text')
  body!: string;
}
