import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from './session.entity';

/** Says that a session exists to take back another. */
@Entity('undos')
export class UndoEntity extends SessionRecordEntity {
  @Column('uuid')
  undoneSessionId!: string;
}
