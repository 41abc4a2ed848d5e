import { Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import { Database } from '../../platform/database/database';
import { readPage, type Page, type PageArgs } from '../../platform/graphql/paging';
import { ServerConfig } from '../../platform/server-config';
import { NotificationEntity } from './notification.entity';

interface SentQuestion {
  questionId: string;
  body: string;
  messageIds: string[];
}

const SENT_QUESTIONS = `SELECT n.question_id AS "questionId", n.body, d.message_ids AS "messageIds"
  FROM deliveries d JOIN notifications n ON n.id = d.notification_id
  WHERE n.kind = 'QUESTION_ASKED' AND d.channel = $1 AND d.recipient = $2`;

@Injectable()
export class NotificationsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
  ) {}

  list(page: PageArgs): Promise<Page<NotificationEntity>> {
    return readPage(
      page,
      this.config.limits,
      ({ position }: NotificationEntity) => position,
      (take, after) =>
        this.database.repository(NotificationEntity).find({
          where: after === null ? {} : { position: LessThan(after) },
          order: { position: 'DESC' },
          take,
        }),
    );
  }

  /** The ids of those that tell of a question which still waits. */
  async ofOpenQuestions(): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT n.id FROM notifications n JOIN questions q ON q.id = n.question_id WHERE q.status = 'OPEN' ORDER BY n.position`,
    );
    return rows.map(({ id }) => id);
  }

  async sentFor(channel: string, recipient: string, questionId: string): Promise<SentQuestion | undefined> {
    return (
      await this.database.query<SentQuestion>(`${SENT_QUESTIONS} AND n.question_id = $3`, [
        channel,
        recipient,
        questionId,
      ])
    )[0];
  }

  async sentAs(channel: string, recipient: string, messageId: string): Promise<SentQuestion | undefined> {
    return (
      await this.database.query<SentQuestion>(`${SENT_QUESTIONS} AND $3 = ANY(d.message_ids)`, [
        channel,
        recipient,
        messageId,
      ])
    )[0];
  }
}
