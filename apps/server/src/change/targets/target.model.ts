import { Field, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';

@ObjectType('Lag', { description: 'A branch lacks commits of its upstream, as that was last fetched.' })
export class LagModel {
  @Field(() => String, { description: 'The branch.' })
  branch!: string;

  @Field(() => String, { description: 'Such as origin/main.' })
  upstream!: string;

  @Field(() => Int, { description: 'How many commits only the upstream has.' })
  behind!: number;

  @Field(() => Int, { description: 'How many commits only the branch has.' })
  ahead!: number;

  @Field(() => String, { description: 'All of that, in a sentence.' })
  message!: string;
}

@InputType({ description: 'A branch to bring up to its upstream.' })
export class SyncTargetInput extends ProjectInput {
  @Field(() => String, { nullable: true, description: "Default: the project's target branch." })
  targetBranch?: string | null;
}

@ObjectType({ description: 'How a branch was brought up to its upstream.' })
export class TargetSync {
  @Field(() => String, { description: 'What was done, in a sentence.' })
  message!: string;

  @Field(() => SessionModel, {
    nullable: true,
    description: 'Set when both have commits of their own. The branch moves when this session lands.',
  })
  session!: SessionModel | null;
}

@InputType({ description: 'Another target branch for a session.' })
export class SetSessionTargetInput extends SessionInput {
  @Field(() => String, { description: 'A branch that exists.' })
  targetBranch!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The target that you saw. STALE when it is another by now.',
  })
  replaces?: string | null;
}
