import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('requesters')
export class RequesterEntity {
  /** A session, work package or requirement. */
  @PrimaryColumn('uuid')
  workId!: string;

  @PrimaryColumn('uuid')
  personId!: string;

  /** The person's, which never changes. */
  @Column('text')
  name!: string;
}
