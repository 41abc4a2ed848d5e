import type { ObjectFormat } from '@countersign/workspace';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** The projects of one repository share its store and its landing queues. */
@Entity('repositories')
export class RepositoryEntity extends RecordEntity {
  /** Its git folder, which all of its worktrees share, or its URL. */
  @Column('text')
  location!: string;

  @Column('text')
  objectFormat!: ObjectFormat;
}

@Entity('projects')
export class ProjectEntity extends RecordEntity {
  @Column('uuid')
  repositoryId!: string;

  @Column('text')
  name!: string;

  /** Set when the repository is a remote. Then `path` and `root` are addresses too, and no folders. */
  @Column('text', { nullable: true })
  url!: string | null;

  /** The project's folder in the user's checkout. */
  @Column('text')
  path!: string;

  /** The top of that checkout. */
  @Column('text')
  root!: string;

  /** From the root to the project; empty when they are the same. */
  @Column('text')
  subdirectory!: string;

  @Column('text')
  targetBranch!: string;
}
