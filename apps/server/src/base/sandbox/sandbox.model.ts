import type { SandboxState } from '@countersign/workspace';
import { Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { GrantKind } from './sandbox-grant.entity';

export const SandboxStateEnum = graphqlEnum<SandboxState>('SandboxState', 'Whether commands are contained.', {
  ON: 'They run in a sandbox.',
  OFF: 'config.yml turns the sandbox off.',
  UNAVAILABLE: 'No sandbox works on this machine.',
});

@ObjectType('Sandbox', { description: 'What contains agents, setup, hooks and checks on this server.' })
export class SandboxModel {
  @Field(() => SandboxStateEnum, { description: 'Whether commands are contained.' })
  state!: SandboxState;

  @Field(() => Boolean, { description: 'Whether nothing may run without it.' })
  required!: boolean;

  @Field(() => String, { description: 'Why it is so, and what to do about it.' })
  message!: string;
}

const GrantKindEnum = graphqlEnum<GrantKind>('SandboxGrantKind', 'What a grant lets commands do.', {
  VARIABLE: "Read one of the server's variables, through `from`.",
  PATH: 'Read a folder outside the project, through `heldOut`.',
  NO_SANDBOX: 'Run on a machine where no sandbox works.',
});

@ObjectType('SandboxGrant', { description: 'What an admin has allowed beyond the sandbox.' })
export class SandboxGrantModel extends RecordModel {
  @Field(() => ID, {
    nullable: true,
    description: 'The project in which it holds. Null for all on one machine.',
  })
  projectId!: string | null;

  @Field(() => GrantKindEnum, { description: 'What it lets commands do.' })
  kind!: GrantKind;

  @Field(() => String, { description: 'The name of the variable, the folder or the machine.' })
  subject!: string;

  @Field(() => String, { description: 'Who allowed it.' })
  grantedBy!: string;
}

@InputType({ description: 'A project whose rules are to get what they ask for.' })
export class GrantSandboxInput {
  @Field(() => ID, { description: 'Its id.' })
  projectId!: string;
}

@InputType({ description: 'A grant to take back.' })
export class RevokeSandboxGrantInput {
  @Field(() => ID, { description: 'Its id, or a unique prefix of it.' })
  grantId!: string;
}
