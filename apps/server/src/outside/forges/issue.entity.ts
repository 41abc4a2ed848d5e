import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** A forge's issue that work was started from. While it has a row, its label starts nothing more. */
@Entity('issues')
export class IssueEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('text')
  url!: string;

  @Column('integer')
  number!: number;

  @Column('uuid', { nullable: true })
  runId!: string | null;

  @Column('uuid', { nullable: true })
  requirementId!: string | null;

  /** Why its label has started nothing yet. */
  @Column('text', { nullable: true })
  problem!: string | null;

  /** What our comment on it says. */
  @Column('text', { nullable: true })
  progress!: string | null;

  /** Its work has ended, and the comment says how. */
  @Column('boolean')
  isSettled!: boolean;
}
