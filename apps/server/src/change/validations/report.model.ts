import type { TestChange, TestStatus } from '@countersign/core';
import { Field, Float, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const TestStatusEnum = graphqlEnum<TestStatus>('TestStatus', 'How a test ended.', {
  PASSED: 'It passed.',
  FAILED: 'It failed, or did not load.',
  SKIPPED: 'It was skipped, or is marked as still to do.',
});

const TestChangeEnum = graphqlEnum<TestChange>('TestChange', 'How a test differs from the base.', {
  ADDED: 'The base has no test of this name.',
  REMOVED: 'Only the base has it. Its other fields are those on the base.',
  NEWLY_SKIPPED: 'It ran on the base, and is skipped now.',
});

@ObjectType('TestResult', { description: 'One test of a report.' })
export class TestResultModel {
  @Field(() => String, { description: 'With the names of its suites.' })
  name!: string;

  @Field(() => TestStatusEnum, { description: 'How it ended.' })
  status!: TestStatus;

  @Field(() => String, { nullable: true, description: "From the repository's root, where the report tells." })
  file!: string | null;

  @Field(() => Int, { nullable: true, description: 'Its line in that file.' })
  line!: number | null;

  @Field(() => Float, { nullable: true, description: 'How long it ran.' })
  durationMs!: number | null;

  @Field(() => String, { nullable: true, description: 'Why it failed, redacted and shortened.' })
  message!: string | null;

  @Field(() => Boolean, { description: 'Its file could not be imported or compiled.' })
  failedToLoad!: boolean;

  @Field(() => Boolean, { description: 'It fails, and does so without the change too.' })
  failsOnBase!: boolean;

  @Field(() => TestChangeEnum, { nullable: true, description: 'How it differs from the base.' })
  change!: TestChange | null;
}

@ObjectType({ description: 'How many tests of each sort a report has.' })
export class TestCounts {
  @Field(() => Int, { description: 'Tests that passed.' })
  passed!: number;

  @Field(() => Int, { description: 'Tests that failed.' })
  failed!: number;

  @Field(() => Int, { description: 'Tests that were skipped.' })
  skipped!: number;

  @Field(() => Int, { description: 'Tests that the base lacks.' })
  added!: number;

  @Field(() => Int, { description: 'Tests that only the base has.' })
  removed!: number;

  @Field(() => Int, { description: 'Skipped tests that ran on the base.' })
  newlySkipped!: number;
}

@ObjectType('TestReport', { description: 'The JUnit XML or TAP that a command wrote.' })
export class TestReportModel {
  @Field(() => String, { nullable: true, description: 'Why tests may be missing from it.' })
  fault!: string | null;

  @Field(() => Boolean, { description: 'Whether the base has a report of the same check.' })
  comparedWithBase!: boolean;
}
