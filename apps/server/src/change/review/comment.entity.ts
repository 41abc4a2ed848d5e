import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

export type DiffSide = 'OLD' | 'NEW';

/** A remark on one line of one tree. Where that line is in another tree is worked out when it is read. */
@Entity('line_comments')
export class CommentEntity extends SessionRecordEntity {
  @Column('text')
  side!: DiffSide;

  @Column('text')
  tree!: string;

  @Column('text')
  path!: string;

  @Column('integer')
  line!: number;

  @Column('text')
  lineText!: string;

  /** Such a comment is about the removal, so it is outdated when the line comes back. */
  @Column('boolean')
  onRemovedLine!: boolean;

  @Column('text')
  body!: string;

  @Column('text')
  author!: string;

  /** Null until a request for changes collects it. */
  @Column('uuid', { nullable: true })
  reviewId!: string | null;
}
