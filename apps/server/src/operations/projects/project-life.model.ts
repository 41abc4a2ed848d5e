import { Field, InputType } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';

@InputType({ description: 'What to change about a project. What is left out stays.' })
export class SetProjectInput extends ProjectInput {
  @Field(() => String, { nullable: true, description: 'A branch that exists.' })
  targetBranch?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'The absolute path or the git URL at which the same repository is now.',
  })
  path?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'The version that you saw. STALE when it has changed since.',
  })
  version?: string | null;
}
