import type { SandboxState } from '@countersign/workspace';
import { Field, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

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
