import type {
  ChunkOrigin,
  ChunkStatus,
  DebtKind,
  EvidenceKind,
  EvidenceRole,
  HoldReason,
} from '@countersign/core';
import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { DebtKindEnum } from '../debt/debt.model';
import { RecordModel } from '../platform/graphql/record.model';
import { graphqlEnum } from '../platform/graphql/schema-kit';

export const ChunkStatusEnum = graphqlEnum<ChunkStatus>('ChunkStatus', 'Where a chunk stands.', {
  BACKLOG: 'It waits for its dependencies and its turn.',
  DEVELOPING: 'The Developer or the checks are at work.',
  IN_QA: "QA reviews it, or it is landing on the package's branch.",
  BLOCKED: 'It waits for a person.',
  DONE: "Checked, passed by QA and committed on the package's branch.",
  CANCELLED: 'Skipped, split, or left over when its package ended.',
});

const ChunkOriginEnum = graphqlEnum<ChunkOrigin>('ChunkOrigin', 'How a chunk came into its package.', {
  PLANNED: 'Planned, imported or added by an edit.',
  REQUEST: "Made from a person's message or requested changes.",
  DEBT: 'Made from a debt. Blocking debt does not hold it.',
  EMERGENCY: 'It starts before all others, and past stops and debt.',
});

const HoldReasonEnum = graphqlEnum<HoldReason>('HoldReason', 'Why a chunk waits for a person.', {
  REQUIRES_DECISION: 'A role met something that a person must decide.',
  SCOPE_CHANGE: 'QA says that the scope would have to change.',
  RETRY_LIMIT_REACHED: 'The Developer has used up its attempts.',
  UNCLASSIFIED: 'QA blocked it without a classification.',
  DISAGREEMENT: 'The Developer disputes the findings.',
  MISSING_MECHANISM: 'The Developer found no feasible path.',
  PROMPT_VETOED: 'The Prompt Synthesizer stopped a sensitive prompt.',
  NO_VERDICT: 'QA twice gave no verdict that can be read.',
  CHECKS_CANNOT_RUN: 'A check could not run, or the rules cannot be read.',
  NEEDS_WAIVER: 'It has a blocker that only a person can accept.',
  UNDECIDED_ITEM: 'QA found a serious Bad or Ugly item.',
  TAKEN_OVER: 'A person is working on it.',
  DEPENDENCY_SKIPPED: 'A chunk that it depends on was skipped.',
  SESSION_ENDED: 'Its session ended without landing.',
  FAULT: 'An agent, git or the landing failed.',
});

const EvidenceRoleEnum = graphqlEnum<EvidenceRole>('EvidenceRole', 'Who a piece of evidence is from.', {
  DEVELOPER: 'The role that implements.',
  QA: 'The role that gives verdicts.',
  ORCHESTRATOR: "Countersign's own code, which hands the work on.",
  PROMPT_SYNTHESIZER: 'The role that vets sensitive prompts.',
  OPERATOR: 'A person.',
});

const EvidenceKindEnum = graphqlEnum<EvidenceKind>('EvidenceKind', 'What a piece of evidence is.', {
  IMPLEMENTATION: 'Notes on work that was done.',
  VERDICT: 'A verdict of QA.',
  NO_VERDICT: 'Why a turn of QA gave none.',
  ADVICE: "The Prompt Synthesizer's word on a prompt.",
  HANDOFF: 'The work passed from one role to the next.',
  DECISION: 'What a person decided or said.',
});

@ObjectType('ChunkDefinition', { description: 'What a chunk is to do.' })
class ChunkDefinitionModel {
  @Field(() => String, { nullable: true, description: 'The group that it belongs to.' })
  milestone!: string | null;

  @Field(() => String, { description: 'What it achieves.' })
  goal!: string;

  @Field(() => [String], { description: 'What it must leave alone.' })
  outOfScope!: string[];

  @Field(() => [String], { description: 'The criteria that QA must find met.' })
  acceptance!: string[];

  @Field(() => String, { description: 'The tests that it adds or changes.' })
  testImpact!: string;

  @Field(() => [String], { description: 'Checks that it needs besides those that the rules ask for.' })
  checks!: string[];

  @Field(() => [String], { description: 'Files that it will probably change.' })
  likelyFiles!: string[];

  @Field(() => [String], { description: 'Files that it is expected to generate.' })
  generatedFiles!: string[];

  @Field(() => [String], { description: 'The keys of the chunks that must be done first.' })
  dependsOn!: string[];
}

@ObjectType('ChunkHold', { description: 'What a blocked chunk waits for.' })
class ChunkHoldModel {
  @Field(() => HoldReasonEnum, { description: 'The kind of cause.' })
  reason!: HoldReason;

  @Field(() => String, { description: 'The cause, in a sentence.' })
  summary!: string;

  @Field(() => String, { nullable: true, description: 'The findings or the output behind it.' })
  details!: string | null;
}

@ObjectType('QaCriterion', { description: "QA's word on one acceptance criterion." })
class QaCriterionModel {
  @Field(() => String, { description: 'The criterion.' })
  criterion!: string;

  @Field(() => Boolean, { description: 'Whether it is met.' })
  met!: boolean;

  @Field(() => String, { description: 'What shows it.' })
  evidence!: string;
}

@ObjectType('QaItem', { description: 'A Bad or Ugly item that QA found.' })
class QaItemModel {
  @Field(() => DebtKindEnum, { description: 'Bad or Ugly.' })
  kind!: DebtKind;

  @Field(() => String, { description: 'What it is.' })
  text!: string;

  @Field(() => Boolean, { description: 'Whether a person must decide on it before the chunk closes.' })
  serious!: boolean;
}

@ObjectType('QaVerdict', { description: "QA's judgement of one base and tree." })
export class QaVerdictModel {
  @Field(() => String, { description: 'PASS or BLOCKED.' })
  verdict!: string;

  @Field(() => String, {
    nullable: true,
    description: 'With BLOCKED: fixable, requires_decision or scope_change.',
  })
  classification!: string | null;

  @Field(() => [String], { description: 'What is wrong.' })
  findings!: string[];

  @Field(() => [QaCriterionModel], { description: 'The evidence for each criterion.' })
  criteria!: QaCriterionModel[];

  @Field(() => [String], { description: 'What a person must decide.' })
  matters!: string[];

  @Field(() => [String], { description: 'What was done well.' })
  good!: string[];

  @Field(() => [QaItemModel], { description: 'Its Bad and Ugly items.' })
  items!: QaItemModel[];
}

@ObjectType('ChunkEvidence', { description: "One entry in a chunk's history." })
export class ChunkEvidenceModel extends RecordModel {
  @Field(() => Int, { description: "The Developer's attempt that it belongs to, or 0 before the first." })
  attempt!: number;

  @Field(() => EvidenceRoleEnum, { description: 'Who it is from.' })
  role!: EvidenceRole;

  @Field(() => EvidenceKindEnum, { description: 'What it is.' })
  kind!: EvidenceKind;

  @Field(() => String, { description: 'What it says.' })
  text!: string;

  @Field(() => QaVerdictModel, { nullable: true, description: 'Set when it is a verdict.' })
  verdict!: QaVerdictModel | null;

  @Field(() => ID, { nullable: true, description: 'The turn that gave it.' })
  turnId!: string | null;

  @Field(() => String, { nullable: true, description: 'The base that it concerns.' })
  baseCommit!: string | null;

  @Field(() => String, { nullable: true, description: 'The tree that it concerns.' })
  tree!: string | null;
}

@ObjectType('Chunk', { description: 'One item of a work package, done in one session.' })
export class ChunkModel extends RecordModel {
  @Field(() => ChunkStatusEnum, { description: 'Where it stands.' })
  status!: ChunkStatus;

  @Field(() => ChunkDefinitionModel, { description: 'What it is to do.' })
  definition!: ChunkDefinitionModel;

  @Field(() => ChunkOriginEnum, { description: 'How it came into the package.' })
  origin!: ChunkOrigin;

  @Field(() => String, { nullable: true, description: 'Why it is an emergency.' })
  emergencyReason!: string | null;

  @Field(() => Int, { description: 'How many turns the Developer has begun.' })
  attempts!: number;

  @Field(() => Int, { description: 'The attempt after which a person is asked, or 0 before it starts.' })
  attemptLimit!: number;

  @Field(() => ChunkHoldModel, { nullable: true, description: 'Set while it is blocked.' })
  hold!: ChunkHoldModel | null;

  @Field(() => [String], { description: 'What people have told its roles.' })
  guidance!: string[];
}
