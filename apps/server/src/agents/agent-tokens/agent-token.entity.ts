import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';
import type { Reach } from './agent-actor';

/** Revoking a token deletes its row. */
@Entity('agent_tokens')
export class AgentTokenEntity extends RecordEntity {
  /** The token itself is never stored. */
  @Column('text')
  digest!: string;

  /** What the journal calls its holder. */
  @Column('text')
  name!: string;

  @Column('jsonb')
  reach!: Reach;

  /** It ends with this session. */
  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  /** It ends with this turn. */
  @Column('uuid', { nullable: true })
  turnId!: string | null;

  /** The person that its holder acts for. */
  @Column('uuid', { nullable: true })
  personId!: string | null;

  /** It ends with this token or cookie of theirs. */
  @Column('uuid', { nullable: true })
  credentialId!: string | null;

  @Column('timestamptz')
  expiresAt!: Date;
}
