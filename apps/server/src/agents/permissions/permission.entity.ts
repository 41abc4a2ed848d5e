import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** What was asked for, redacted. It is for people to read: only digests are compared. */
abstract class PermissionRecordEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('text')
  tool!: string;

  @Column('text')
  title!: string;

  @Column('text', { nullable: true })
  command!: string | null;

  @Column('text', { array: true })
  paths!: string[];
}

/** A request that became a question. */
@Entity('permission_requests')
export class PermissionRequestEntity extends PermissionRecordEntity {
  @Column('uuid')
  ownerId!: string;

  @Column('text')
  key!: string;

  /** Of all that the person saw. */
  @Column('text')
  exactDigest!: string;

  /** Of what the answer "always" would cover. */
  @Column('text')
  grantDigest!: string;

  @Column('uuid')
  questionId!: string;

  @Column('boolean')
  denied!: boolean;
}

/** An answer of "always for this project". */
@Entity('permission_grants')
export class PermissionGrantEntity extends PermissionRecordEntity {
  @Column('text')
  digest!: string;

  @Column('text')
  grantedBy!: string;
}
