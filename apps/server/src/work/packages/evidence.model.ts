import type { DebtKind, EvidenceKind, EvidenceRole } from '@countersign/core';
import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { DebtKindEnum } from './debt/debt.model';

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
