import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** The intent to move a branch up to its upstream. The row lasts until that has ended, either way. */
@Entity('fast_forwards')
export class FastForwardEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('text')
  branch!: string;

  @Column('text')
  fromCommit!: string;

  @Column('text')
  toCommit!: string;
}
