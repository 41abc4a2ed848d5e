import type { ProofStatus } from '@countersign/core';
import { Field, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { ValidationModel } from '../validations/validation.model';

const ProofStatusEnum = graphqlEnum<ProofStatus>('ProofStatus', 'Where red then green stands.', {
  WAITING: 'It starts once the checks are run and the test check passes.',
  RUNNING: 'It is under way, and the gate waits.',
  PROVED: 'The tests fail without the change and pass with it.',
  FAILS_TO_LOAD: 'Without the change the tests cannot be imported or compiled.',
  PASSES_WITHOUT_CHANGE: 'The tests pass without the change too, which is flagged.',
  INCONCLUSIVE: 'The tests gave no result without the change, or fail on the plain base too.',
  MISSING: 'A profile requires a proof, and there is no changed test, or no check to run it.',
});

@ObjectType('TestProof', { description: "How one added or edited test fares on the base's source." })
class TestProofModel {
  @Field(() => String, { description: 'With the names of its suites.' })
  name!: string;

  @Field(() => ProofStatusEnum, { description: 'PROVED when it fails without the change.' })
  status!: ProofStatus;
}

@ObjectType('Proof', { description: "How a change's tests fare on the base's source." })
export class ProofModel {
  @Field(() => ProofStatusEnum, { description: 'Where it stands.' })
  status!: ProofStatus;

  @Field(() => String, { description: 'The same, as a sentence.' })
  summary!: string;

  @Field(() => Boolean, { description: 'Whether a profile requires it.' })
  required!: boolean;

  @Field(() => String, { nullable: true, description: 'The check that runs the tests.' })
  check!: string | null;

  @Field(() => [String], {
    description: "The test files that were added or edited, from the repository's root.",
  })
  testFiles!: string[];

  @Field(() => [String], {
    description: 'The tests that fail without the change, where a report names them.',
  })
  failingTests!: string[];

  @Field(() => [TestProofModel], {
    description: 'Each test that was added or edited, where reports name them.',
  })
  tests!: TestProofModel[];

  @Field(() => ValidationModel, { nullable: true, description: "The tests on the base's source." })
  validation!: ValidationModel | null;
}
