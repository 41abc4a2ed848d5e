import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

/** Someone who paired with a code. Those in config.yml have no row. */
@Entity('telegram_users')
export class TelegramUserEntity extends RecordEntity {
  /** Also the id of their private chat with the bot. */
  @Column('text')
  telegramId!: string;

  @Column('text')
  name!: string;

  /** The account of whoever made the code, as which they act. Null for the operator's. */
  @Column('uuid', { nullable: true })
  personId!: string | null;
}
