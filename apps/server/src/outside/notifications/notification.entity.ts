import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

export type NotificationKind =
  'QUESTION_ASKED' | 'QUESTION_CLOSED' | 'RUN_FINISHED' | 'PACKAGE_STOPPED' | 'PACKAGE_FINISHED' | 'INSIGHT';

/** Something worth a person's attention. Telegram, webhooks and the browser all tell of the same ones. */
@Entity('notifications')
export class NotificationEntity extends RecordEntity {
  @Column('text')
  kind!: NotificationKind;

  @Column('text')
  title!: string;

  @Column('text')
  body!: string;

  /** Its page in the Action Center. */
  @Column('text')
  path!: string;

  @Column('uuid', { nullable: true })
  questionId!: string | null;
}

/** One row of the outbox. */
@Entity('deliveries')
export class DeliveryEntity extends RecordEntity {
  @Column('uuid')
  notificationId!: string;

  @Column('text')
  channel!: string;

  @Column('text')
  recipient!: string;

  @Column('text')
  status!: 'PENDING' | 'SENT' | 'REFUSED';

  @Column('integer')
  attempts!: number;

  @Column('timestamptz')
  dueAt!: Date;

  @Column('text', { nullable: true })
  error!: string | null;

  /** What the other side calls the messages, so that they can be edited and replied to. */
  @Column('text', { array: true })
  messageIds!: string[];
}
