import type { LineEvidenceStatus } from '@countersign/core';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What a run showed of one piece of a change. */
@Entity('line_marks')
export class LineMarkEntity {
  @PrimaryColumn('uuid')
  sessionId!: string;

  /** Names the piece by its content, so it is found again after edits elsewhere. */
  @PrimaryColumn('text')
  unit!: string;

  /** Names all else that the result rests on. The mark counts while that is the same. */
  @PrimaryColumn('text')
  grounds!: string;

  @Column('text')
  status!: LineEvidenceStatus;

  @Column('jsonb')
  tests!: string[];

  @Column('text', { nullable: true })
  reason!: string | null;
}
