import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** What each process must remove from its own disk, however late it hears of it. Only ids, and no content. */
@Entity('erasures')
export class ErasureEntity extends RecordEntity {
  @Column('uuid')
  repositoryId!: string;

  @Column('uuid')
  projectId!: string;

  /** A folder, a ref or a line of the log that is named by one of these goes. */
  @Column('uuid', { array: true })
  erasedIds!: string[];

  /** Other refs that go, unless a row names their object. */
  @Column('text', { array: true })
  refs!: string[];
}
