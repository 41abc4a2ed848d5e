import type {
  BlockerKind,
  BlockerNature,
  FlagKind,
  GateStageName,
  GateStageState,
  NextStep,
  Remedy,
} from '@countersign/core';
import { Field, Int, ObjectType } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { ValidationModel } from '../validations/validation.model';

const GateStageNameEnum = graphqlEnum<GateStageName>('GateStageName', 'A part of the gate.', {
  CHECKS: 'Checks and commit hooks.',
  REVIEW: 'What the diff holds: flags, secrets and requested changes.',
  APPROVAL: "A person's approval of the present tree.",
  TARGET: 'Whether the target branch can take the change.',
});

const GateStageStateEnum = graphqlEnum<GateStageState>('GateStageState', 'How a part of the gate stands.', {
  PASSED: 'Nothing is in the way.',
  PENDING: 'It has yet to happen.',
  BLOCKED: 'Something must be resolved or waived.',
  WAIVED: 'A person accepted what was in the way.',
});

const NextStepEnum = graphqlEnum<NextStep>('NextStep', 'The one thing to do next.', {
  MAKE_CHANGES: 'There is nothing to land yet.',
  RUN_CHECKS: 'The present tree lacks results.',
  WAIT: 'Checks or a landing are under way.',
  FIX: 'The work itself must change.',
  RESOLVE_CONFLICT: 'A merge left conflicts in the workspace.',
  APPROVE: 'A person must approve, and waive whatever else is left.',
  LAND: 'The gate is open.',
});

const BlockerNatureEnum = graphqlEnum<BlockerNature>('BlockerNature', 'How worrying a blocker is.', {
  ROUTINE: 'Every session passes through it.',
  FAULT: 'Something is wrong with the work or its rules.',
  RISK: 'It may be fine, and a person must look.',
  OBSTACLE: 'The last landing met it, and the next may not.',
});

const RemedyEnum = graphqlEnum<Remedy>('Remedy', 'Where a person deals with a blocker.', {
  VALIDATIONS: 'In the results of the checks.',
  DIFF: 'In the diff.',
  CHECKPOINT: 'In the workspace, with a checkpoint afterwards.',
  CONFLICTS: 'In the conflicted files.',
  APPROVAL: 'By approving after all.',
  LANDING: 'By landing again.',
});

const FlagConcernEnum = graphqlEnum<FlagKind['concerns']>('FlagConcern', 'What a flag casts doubt on.', {
  RULES: 'The rules that judge the change.',
  TESTS: 'Its tests.',
  CODE: 'The code itself.',
});

@ObjectType('Blocker', { description: 'Something that keeps a session from landing.' })
export class BlockerModel implements BlockerKind {
  @Field(() => String, { description: 'Such as CHECK_FAILED.' })
  code!: string;

  @Field(() => String, { description: 'What is in the way.' })
  message!: string;

  @Field(() => String, { description: 'What to do about it.' })
  nextAction!: string;

  @Field(() => Boolean, { description: 'Whether a person may accept it, with a reason.' })
  waivable!: boolean;

  @Field(() => String, { description: 'Its code in a few words.' })
  label!: string;

  @Field(() => GateStageNameEnum, { description: 'The part of the gate that it closes.' })
  stage!: GateStageName;

  @Field(() => BlockerNatureEnum, { description: 'How worrying it is.' })
  nature!: BlockerNature;

  @Field(() => Boolean, { description: 'Whether handOver can give it to an agent.' })
  agentCanFix!: boolean;

  @Field(() => Boolean, { description: 'Whether it also keeps the session from ending as COMPLETED.' })
  blocksCompletion!: boolean;

  @Field(() => RemedyEnum, { nullable: true, description: 'Where a person deals with it.' })
  remedy!: Remedy | null;

  @Field(() => String, {
    nullable: true,
    description: 'The next action, where that can be said without a command.',
  })
  advice!: string | null;
}

@ObjectType('Flag', { description: 'Something that a reviewer should look at.' })
export class FlagModel implements FlagKind {
  @Field(() => String, { description: 'Such as PROTECTED_PATH.' })
  code!: string;

  @Field(() => String, { description: 'Its code in a few words.' })
  label!: string;

  @Field(() => FlagConcernEnum, { description: 'What it casts doubt on.' })
  concerns!: FlagKind['concerns'];

  @Field(() => String, { description: 'What was found.' })
  message!: string;

  @Field(() => String, { nullable: true, description: "The file, from the repository's root." })
  path!: string | null;

  @Field(() => Int, { nullable: true, description: 'The line in the new file.' })
  line!: number | null;

  @Field(() => String, { nullable: true, description: "What does not fit a line, such as a test's failure." })
  details!: string | null;

  @Field(() => Boolean, {
    description: 'False when it is on record but closes no gate, as for a known flake.',
  })
  blocks!: boolean;
}

@ObjectType('GateStage', { description: 'One part of the gate.' })
class GateStageModel {
  @Field(() => GateStageNameEnum, { description: 'Which part.' })
  name!: GateStageName;

  @Field(() => GateStageStateEnum, { description: 'How it stands.' })
  state!: GateStageState;

  @Field(() => String, { description: 'The same, in a few words.' })
  summary!: string;
}

@ObjectType('RequiredCheck', { description: 'A check that the change needs.' })
class RequiredCheckModel {
  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => String, { description: 'What it runs.' })
  command!: string;

  @Field(() => ValidationModel, {
    nullable: true,
    description: 'The validation that decides it on the present tree.',
  })
  validation!: ValidationModel | null;
}

@ObjectType('Gate', { description: "What a session's evidence says about landing it." })
export class GateModel {
  session!: SessionEntity;

  @Field(() => Boolean, {
    description: 'Whether landSession would go ahead. A busy target can be tried again.',
  })
  open!: boolean;

  @Field(() => String, {
    description: "The message that would land: the session's, as its commit hooks left it.",
  })
  commitMessage!: string;

  @Field(() => [GateStageModel], { description: 'Its four parts, in order.' })
  stages!: GateStageModel[];

  @Field(() => NextStepEnum, { description: 'The one thing to do next.' })
  nextStep!: NextStep;

  @Field(() => [RequiredCheckModel], { description: 'The checks that this change needs.' })
  checks!: RequiredCheckModel[];
}
