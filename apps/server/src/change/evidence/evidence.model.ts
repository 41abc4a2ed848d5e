import type { LineEvidenceStatus, VerdictTone } from '@countersign/core';
import { Field, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const LineEvidenceStatusEnum = graphqlEnum<LineEvidenceStatus>(
  'LineEvidenceStatus',
  'Whether the tests notice some changed lines.',
  {
    PENDING: 'They are yet to be tried.',
    NOTICED: 'A test fails when they are taken back or broken.',
    UNNOTICED: 'The tests still pass when they are taken back or broken.',
    NOT_TRIED: 'Nothing is known of them.',
  },
);

const VerdictToneEnum = graphqlEnum<VerdictTone>('VerdictTone', 'How the evidence stands.', {
  GOOD: 'The checks passed, and nothing casts doubt on them.',
  CAUTION: 'Something is flagged, unnoticed or unchecked.',
  BAD: 'A check did not pass.',
  PENDING: 'Results are missing.',
});

@ObjectType('LineEvidence', { description: 'What the tests say of a run of changed lines.' })
export class LineEvidenceModel {
  @Field(() => String, { description: "The file, from the repository's root." })
  path!: string;

  @Field(() => Int, { description: 'In the new file. A deletion stands on the line before it.' })
  startLine!: number;

  @Field(() => Int, { description: 'The last of the lines.' })
  endLine!: number;

  @Field(() => LineEvidenceStatusEnum, { description: 'Whether the tests notice them.' })
  status!: LineEvidenceStatus;

  @Field(() => [String], { description: 'Up to 20 of the tests that notice them.' })
  tests!: string[];

  @Field(() => String, { nullable: true, description: 'Why they are unnoticed or not tried, as a sentence.' })
  reason!: string | null;
}

@ObjectType('EvidenceVerdict', { description: 'All the evidence on a change, in one line.' })
export class EvidenceVerdictModel {
  @Field(() => VerdictToneEnum, { description: 'How it stands.' })
  tone!: VerdictTone;

  @Field(() => String, { description: 'The same words as the command and Telegram give.' })
  text!: string;
}
