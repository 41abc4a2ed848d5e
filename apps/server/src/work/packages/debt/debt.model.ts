import type { DebtKind, DebtStatus } from '@countersign/core';
import { ArgsType, Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { ProjectInput } from '../../../base/projects/project.model';
import { ConnectionOf, PageArgs } from '../../../platform/graphql/paging';
import { RecordModel } from '../../../platform/graphql/record.model';
import { graphqlEnum } from '../../../platform/graphql/schema-kit';

export const DebtKindEnum = graphqlEnum<DebtKind>(
  'DebtKind',
  'The heading of a summary that an item is under.',
  {
    BAD: 'A fault that remains.',
    UGLY: 'A shortcut that will cost later.',
  },
);

const DebtStatusEnum = graphqlEnum<DebtStatus>('DebtStatus', 'What has become of a debt.', {
  OPEN: 'Registered, and not yet dealt with.',
  SCHEDULED: 'A chunk is to mend it.',
  RESOLVED: 'Its chunk is on the branch, or a person says that it is mended.',
  OUT_OF_SCOPE: 'A person ruled that it needs no work here.',
});

@ObjectType('Debt', { description: 'Something that is carried forward. Watch it as the kind debt.' })
export class DebtModel extends RecordModel {
  @Field(() => ID, { description: 'The project that has it.' })
  projectId!: string;

  @Field(() => ID, {
    nullable: true,
    description: "The package that it came from. Null for the project's own.",
  })
  workPackageId!: string | null;

  @Field(() => String, { nullable: true, description: 'The key of the chunk whose review found it.' })
  foundIn!: string | null;

  @Field(() => DebtKindEnum, { description: 'Bad or Ugly.' })
  kind!: DebtKind;

  @Field(() => String, { description: 'What it is.' })
  text!: string;

  @Field(() => Boolean, {
    description: "It holds its package's queue, or with no package, all of the project's.",
  })
  blocking!: boolean;

  @Field(() => DebtStatusEnum, { description: 'What has become of it.' })
  status!: DebtStatus;

  @Field(() => String, { nullable: true, description: 'The last remark on it.' })
  note!: string | null;

  @Field(() => String, { description: 'Who registered it.' })
  registeredBy!: string;
}

@ObjectType({ description: 'A page of debts.' })
export class DebtConnection extends ConnectionOf(DebtModel) {}

@InputType({ description: 'Narrows a list of debts. All parts must match.' })
export class DebtFilter {
  @Field(() => ID, { nullable: true, description: "Only this project's." })
  projectId?: string | null;

  @Field(() => [DebtStatusEnum], { nullable: true, description: 'Only those with one of these statuses.' })
  status?: DebtStatus[] | null;
}

@ArgsType()
export class DebtsArgs extends PageArgs {
  @Field(() => DebtFilter, { nullable: true, description: 'Default: all debt.' })
  filter?: DebtFilter | null;
}

@InputType({ description: 'A debt of a whole project.' })
export class RegisterDebtInput extends ProjectInput {
  @Field(() => String, { description: 'What it is.' })
  text!: string;

  @Field(() => DebtKindEnum, { defaultValue: 'BAD', description: 'Bad or Ugly.' })
  kind!: DebtKind;

  @Field(() => Boolean, {
    defaultValue: false,
    description: "Whether it holds the queues of the project's packages.",
  })
  blocking!: boolean;
}

@InputType({ description: 'A change to a debt. What is left out stays as it is.' })
export class UpdateDebtInput {
  @Field(() => ID, { description: "The debt's id." })
  debtId!: string;

  @Field(() => DebtStatusEnum, { nullable: true, description: 'OPEN, RESOLVED or OUT_OF_SCOPE.' })
  status?: DebtStatus | null;

  @Field(() => Boolean, { nullable: true, description: 'Whether it holds the queue.' })
  blocking?: boolean | null;

  @Field(() => String, { nullable: true, description: 'Why.' })
  note?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'The version that you saw. STALE when it has changed since.',
  })
  version?: string | null;
}
