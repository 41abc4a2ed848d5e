import type { PersonRole } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';
import { digest } from '../../platform/digest';

/** Never deleted or renamed, so that a name in the journal means one person for good. */
@Entity('people')
export class PersonEntity extends RecordEntity {
  @Column('text')
  name!: string;

  @Column('text')
  role!: PersonRole;

  /** Null until they accept their invitation. */
  @Column('text', { nullable: true })
  passwordHash!: string | null;

  @Column('timestamptz', { nullable: true })
  disabledAt!: Date | null;
}

/** `LINK` signs a browser in. `INVITATION` sets a password, the first or a new one. */
export type CredentialKind = 'TOKEN' | 'COOKIE' | 'LINK' | 'INVITATION';

/** A secret that stands for a person. Ending it deletes its row, and those of all that came from it. */
@Entity('credentials')
export class CredentialEntity extends RecordEntity {
  @Column('uuid')
  personId!: string;

  @Column('text')
  kind!: CredentialKind;

  /** The secret itself is never stored. */
  @Column('text')
  digest!: string;

  /** What a token is for. */
  @Column('text', { nullable: true })
  name!: string | null;

  @Column('uuid', { nullable: true })
  parentId!: string | null;

  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  lastUsedAt!: Date | null;
}

export function versionOfPerson({ role, disabledAt }: PersonEntity): string {
  return digest(role, disabledAt?.toISOString() ?? null).slice(0, 16);
}
