import type {
  ChunkOutcomeKind,
  ChunkStatus,
  RequirementProgress,
  RequirementStatus,
  RequirementStep,
} from '@countersign/core';
import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { ChunkOutcomeKindEnum, ChunkStatusEnum } from '../packages/chunk.model';
import { WorkPackageModel } from '../packages/work-package.model';

const STEPS: Record<RequirementStep, string> = {
  DRAFTING: 'Intake writes the next version.',
  REVIEWING: 'Requirements Review reads the latest version.',
  PLANNING: 'The Chunk Planner splits the approved version.',
  REVIEWING_PLAN: 'Requirements Review reads the plan.',
};

export const RequirementStepEnum = graphqlEnum('RequirementStep', "A role's work on a requirement.", STEPS);

export const RequirementStatusEnum = graphqlEnum<RequirementStatus>(
  'RequirementStatus',
  'Where a requirement stands.',
  {
    ...STEPS,
    WAITING_FOR_ANSWERS: 'Review has blocked the latest version, with questions.',
    WAITING_FOR_APPROVAL: 'Review has passed the latest version.',
    BLOCKED: 'A role failed or ran out of tries. Its question offers the ways on.',
    APPROVED: 'An amendment is approved, and its package is older. Edit that, or plan again.',
    PLANNED: 'A work package was drafted from the latest version. Its standing says what became of that.',
    CANCELLED: 'Given up. Its packages stay as they are.',
  },
);

const ProgressEnum = graphqlEnum<RequirementProgress>(
  'RequirementProgress',
  'How far the planned work has come.',
  {
    DRAFTED: 'Its package waits for approval.',
    UNDER_WAY: 'Its package is approved, and has not landed.',
    DELIVERED: 'Work for every criterion is on the target branch.',
    PARTLY_DELIVERED: 'A chunk for some criterion was left out or undone.',
    UNDONE: 'Its package landed, and is no longer on the target branch.',
    GIVEN_UP: 'Its package was cancelled.',
  },
);

const VerdictEnum = graphqlEnum('RequirementVerdict', 'What Requirements Review decided.', {
  PASS: 'Work can begin from it.',
  BLOCKED: 'It needs mending, or answers.',
});

@ObjectType('RequirementDraft', { description: 'What one version of a requirement says.' })
class RequirementDraftModel {
  @Field(() => String, { description: 'A few words.' })
  title!: string;

  @Field(() => String, { description: 'What is wanted, and why.' })
  goal!: string;

  @Field(() => [String], { description: 'Whom it is for.' })
  users!: string[];

  @Field(() => [String], { description: 'What it includes.' })
  scope!: string[];

  @Field(() => [String], { description: 'What it leaves out.' })
  outOfScope!: string[];

  @Field(() => [String], { description: 'Its acceptance criteria.' })
  acceptance!: string[];

  @Field(() => [String], { description: 'How the result will be checked.' })
  validation!: string[];

  @Field(() => [String], { description: 'Undecided points. They carry over to its package.' })
  openQuestions!: string[];
}

@ObjectType('RequirementReview', { description: "Requirements Review's judgement of one version." })
class RequirementReviewModel {
  @Field(() => VerdictEnum, { description: 'PASS or BLOCKED.' })
  verdict!: keyof typeof VerdictEnum;

  @Field(() => [String], { description: 'What it wants mended.' })
  findings!: string[];

  @Field(() => [String], { description: 'What only a person can answer.' })
  questions!: string[];
}

@ObjectType('RequirementVersion', { description: 'One draft. It never changes: an edit makes the next.' })
export class RequirementVersionModel {
  @Field(() => Int, { description: 'Counts from 1.' })
  number!: number;

  @Field(() => RequirementDraftModel, { description: 'What it says.' })
  draft!: RequirementDraftModel;

  @Field(() => String, { description: 'intake, or the person who wrote it.' })
  author!: string;

  @Field(() => RequirementReviewModel, { nullable: true, description: 'Null until it has been reviewed.' })
  review!: RequirementReviewModel | null;

  @Field(() => String, { nullable: true, description: 'Who approved it.' })
  approvedBy!: string | null;
}

@ObjectType('RequirementGuidance', { description: 'Something that a person told the roles.' })
export class RequirementGuidanceModel {
  @Field(() => String, { nullable: true, description: 'What they were asked. Null for a request.' })
  question!: string | null;

  @Field(() => String, { description: 'What they said.' })
  text!: string;
}

@ObjectType('RequirementStanding', { description: 'Where a requirement stands, and what to do next.' })
export class RequirementStandingModel {
  @Field(() => ProgressEnum, { nullable: true, description: 'As git has it now. Null unless it is PLANNED.' })
  progress!: RequirementProgress | null;

  @Field(() => String, { description: 'In a sentence.' })
  summary!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The next command. Null once it is cancelled or delivered.',
  })
  command!: string | null;
}

@ObjectType('CoveringChunk', { description: "A chunk, with some of a requirement's criteria." })
export class CoveringChunkModel {
  @Field(() => ID, { description: 'Its package.' })
  workPackageId!: string;

  @Field(() => String, { description: 'Its key.' })
  key!: string;

  @Field(() => ChunkStatusEnum, { description: 'Where it stands.' })
  status!: ChunkStatus;

  @Field(() => ChunkOutcomeKindEnum, { description: 'Whether its work is on the branch now.' })
  outcome!: ChunkOutcomeKind;

  @Field(() => [String], { description: 'The criteria, in the words that it was planned from.' })
  criteria!: string[];
}

@ObjectType('RequirementImpact', { description: 'What the latest version means for work that is planned.' })
export class RequirementImpactModel {
  @Field(() => [CoveringChunkModel], { description: 'Each with its criteria that were changed or dropped.' })
  affectedChunks!: CoveringChunkModel[];

  @Field(() => [String], { description: 'The criteria that no chunk covers.' })
  uncoveredCriteria!: string[];
}

@ObjectType('RequirementPlan', { description: 'A package that was drafted from a requirement.' })
export class RequirementPlanModel {
  @Field(() => Int, { description: 'The version that it was planned from.' })
  version!: number;

  @Field(() => WorkPackageModel, { description: 'The package.' })
  workPackage!: WorkPackageModel;

  @Field(() => [CoveringChunkModel], { description: 'Its chunks, each with the criteria that it covers.' })
  chunks!: CoveringChunkModel[];
}

@ObjectType('RequirementPrompt', { description: "A prompt, as built from a requirement's present state." })
export class RequirementPromptModel {
  @Field(() => String, { description: 'The role that it is for.' })
  role!: string;

  @Field(() => String, { description: "The role's own prompt and the project's standards." })
  instructions!: string;

  @Field(() => String, { description: 'The prompt.' })
  text!: string;

  @Field(() => String, { description: 'Names the state that it was built from.' })
  stamp!: string;
}

@ObjectType('Requirement', {
  description:
    'What is wanted. Watch it as the kind requirement. Its id is the ownerId of its conversations.',
})
export class RequirementModel extends RecordModel {
  @Field(() => ID, { nullable: true, description: 'The run whose planner referred it.' })
  runId!: string | null;
}

@ObjectType({ description: 'A page of requirements.' })
export class RequirementConnection extends ConnectionOf(RequirementModel) {}
