import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

export type GrantKind = 'VARIABLE' | 'PATH' | 'NO_SANDBOX';

@Entity('sandbox_grants')
export class SandboxGrantEntity extends RecordEntity {
  /** Null for NO_SANDBOX, which is about a machine. */
  @Column('uuid', { nullable: true })
  projectId!: string | null;

  @Column('text')
  kind!: GrantKind;

  /** The server's variable, the folder, or the machine's name. */
  @Column('text')
  subject!: string;

  @Column('text')
  grantedBy!: string;
}
