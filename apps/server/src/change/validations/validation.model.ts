import type { BaselineVariant, ValidationKind, ValidationStatus } from '@countersign/core';
import type { SandboxState } from '@countersign/workspace';
import { Field, Float, GraphQLISODateTime, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { SandboxStateEnum } from '../../base/sandbox/sandbox.model';
import { SessionInput } from '../../base/sessions/session.input';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const ValidationStatusEnum = graphqlEnum<ValidationStatus>('ValidationStatus', 'Where a validation stands.', {
  QUEUED: 'It waits for a worker.',
  RUNNING: 'The command is running.',
  PASSED: 'The command exited with 0 and changed no tracked file.',
  FAILED: 'The command did not exit with 0, or a test failed.',
  TIMED_OUT: 'The command was stopped at its time limit.',
  CANCELLED: 'It was called off.',
  STALE: 'The command changed tracked files. takeValidationChanges makes a checkpoint of that.',
  ERROR: 'The command could not run, or was interrupted.',
});

export const ValidationKindEnum = graphqlEnum<ValidationKind>('ValidationKind', 'What a validation runs.', {
  CHECK: "One of the project's checks.",
  HOOKS: "The repository's commit hooks.",
  COMMAND: 'An ad hoc command. It is on record, but opens no gate.',
  BASELINE: 'A run to compare a check with: on the base, unless its variant says otherwise.',
  PROOF: "The change's tests on the base's source. It opens no gate.",
  SETUP: 'copy and setup, in the workspace.',
});

const BaselineVariantEnum = graphqlEnum<BaselineVariant>(
  'BaselineVariant',
  'What a BASELINE runs on, other than the plain base.',
  {
    OLD_TESTS: "The change's source with the base's tests and their settings.",
    CONTROL: 'The change, with tests that expect wrong values. It should fail.',
    BASE_CONTROL: 'The base, with tests that expect wrong values.',
  },
);

@ObjectType('Validation', { description: 'One execution of a command on one tree.' })
export class ValidationModel extends RecordModel {
  @Field(() => ValidationKindEnum, { description: 'What it runs.' })
  kind!: ValidationKind;

  @Field(() => BaselineVariantEnum, { nullable: true, description: 'Only of a BASELINE.' })
  variant!: BaselineVariant | null;

  @Field(() => String, { nullable: true, description: "The check's name. An ad hoc command has none." })
  check!: string | null;

  @Field(() => String, { description: 'The command.' })
  command!: string;

  @Field(() => [String], {
    nullable: true,
    description: 'The only test files that a proof needs. {files} in the command stands for them.',
  })
  files!: string[] | null;

  @Field(() => String, { description: 'The git tree that it ran on.' })
  tree!: string;

  @Field(() => ValidationStatusEnum, { description: 'Where it stands.' })
  status!: ValidationStatus;

  @Field(() => SandboxStateEnum, {
    nullable: true,
    description: 'Whether it was contained. Set once it starts.',
  })
  sandbox!: SandboxState | null;

  @Field(() => Boolean, { description: 'Whether the machine, and not the change, kept it from passing.' })
  machineFault!: boolean;

  @Field(() => Int, { nullable: true, description: 'Set when the command exited by itself.' })
  exitCode!: number | null;

  @Field(() => Int, { nullable: true, description: 'How long the command ran, without setup.' })
  durationMs!: number | null;

  @Field(() => String, { nullable: true, description: 'What went wrong, beyond an exit code.' })
  error!: string | null;

  @Field(() => Float, { description: 'How much of the middle of a long output was not kept.' })
  droppedBytes!: number;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When a worker took it up.' })
  startedAt!: Date | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it ended.' })
  finishedAt!: Date | null;
}

@ObjectType({ description: 'A stretch of output.' })
export class OutputPage {
  @Field(() => String, { description: 'With its terminal colours.' })
  text!: string;

  @Field(() => Int, { description: 'Where to go on.' })
  nextOffset!: number;

  @Field(() => Boolean, { description: 'Whether more has been written already.' })
  hasMore!: boolean;
}

@InputType({ description: 'Names a validation.' })
export class ValidationInput {
  @Field(() => ID, { description: "The validation's id." })
  validationId!: string;
}

@InputType({ description: 'What to run. Without check and command, it is all that the gate asks for.' })
export class RunValidationInput extends SessionInput {
  @Field(() => String, { nullable: true, description: "One of the project's checks." })
  check?: string | null;

  @Field(() => String, { nullable: true, description: 'An ad hoc shell command.' })
  command?: string | null;

  @Field(() => Int, { nullable: true, description: "Default: the check's own limit, or 30 minutes." })
  timeoutMs?: number | null;

  @Field(() => Boolean, {
    defaultValue: false,
    description: 'Runs it even when an earlier pass could be reused.',
  })
  force?: boolean;
}
