import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

@Entity('attachments')
export class AttachmentEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  /** The turn, run, requirement or work package whose agents get it. */
  @Column('uuid')
  ownerId!: string;

  @Column('text')
  name!: string;

  @Column('text')
  mediaType!: string;

  @Column('bytea')
  content!: Buffer;
}
