import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

@Entity('screenshots')
export class ScreenshotEntity extends SessionRecordEntity {
  @Column('text')
  service!: string;

  @Column('text')
  path!: string;

  /** What the workspace held while it was taken. */
  @Column('text')
  tree!: string;

  @Column('integer')
  width!: number;

  @Column('integer')
  height!: number;

  @Column('bytea', { select: false })
  png!: Buffer;
}
