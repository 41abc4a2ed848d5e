import type { PersonRole } from '@countersign/core';
import { Field, GraphQLISODateTime, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

export type PersonStatus = 'INVITED' | 'ACTIVE' | 'DISABLED';

const PersonRoleEnum = graphqlEnum<PersonRole>('PersonRole', 'What a person may do.', {
  VIEWER: 'Reads, and changes nothing but their own password and tokens.',
  APPROVER: 'Also starts work, answers questions, approves and lands.',
  ADMIN: 'Also manages people, projects, settings and maintenance.',
});

export const PersonStatusEnum = graphqlEnum<PersonStatus>('PersonStatus', 'Whether a person can sign in.', {
  INVITED: 'They have not chosen a password yet.',
  ACTIVE: 'They can sign in.',
  DISABLED: 'They cannot sign in, and their tokens have ended.',
});

@ObjectType('Person', { description: 'Someone with an account.' })
export class PersonModel extends RecordModel {
  @Field(() => String, { description: 'What they sign in with, and what the journal calls them. Fixed.' })
  name!: string;

  @Field(() => PersonRoleEnum, { description: 'What they may do.' })
  role!: PersonRole;
}

@ObjectType({ description: 'Whoever is calling.' })
export class Me {
  @Field(() => String, { description: 'What the journal calls them.' })
  name!: string;

  @Field(() => PersonRoleEnum, { description: 'What they may do. The operator is an admin.' })
  role!: PersonRole;

  @Field(() => Boolean, { description: 'False for the operator.' })
  hasAccount!: boolean;

  @Field(() => Boolean, { description: 'Whether anyone has been invited to this installation.' })
  isTeam!: boolean;
}

@ObjectType({ description: 'A link with which a person chooses their password.' })
export class Invitation {
  @Field(() => PersonModel, { description: 'Whom it is for.' })
  person!: PersonModel;

  @Field(() => String, { description: 'It works once, and is shown only this once.' })
  link!: string;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'Until when it works.' })
  expiresAt!: Date | null;
}

@InputType({ description: 'Names a person.' })
export class PersonInput {
  @Field(() => String, { description: 'Their name, in any letter case.' })
  name!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The version of their account that you saw. STALE when it has changed since.',
  })
  version?: string | null;
}

@InputType({ description: 'A person, and the role that they are to have.' })
export class PersonRoleInput extends PersonInput {
  @Field(() => PersonRoleEnum, { description: 'What they may do.' })
  role!: PersonRole;
}

@InputType({ description: 'Another password for the caller.' })
export class ChangePasswordInput {
  @Field(() => String, { description: 'The one that they have.' })
  currentPassword!: string;

  @Field(() => String, { description: 'At least 12 characters.' })
  newPassword!: string;
}
