import { Field, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';

@InputType({ description: 'A project to remove.' })
export class RemoveProjectInput extends ProjectInput {
  @Field(() => Boolean, { defaultValue: false, description: 'Also give up the work of its open sessions.' })
  force!: boolean;
}

@ObjectType({ description: 'What would go with a project.' })
export class Holdings {
  @Field(() => Int, { description: 'How many sessions it has.' })
  sessions!: number;

  @Field(() => Int, { description: 'How many of those have not ended.' })
  openSessions!: number;

  @Field(() => Int, { description: 'How many memories hold only in it.' })
  memories!: number;
}

@ObjectType({ description: 'What was erased.' })
export class Deletion {
  @Field(() => Int, { description: 'How many sessions.' })
  sessions!: number;

  @Field(() => Int, { description: 'How many memories.' })
  memories!: number;

  @Field(() => [String], { description: 'Where some of the content still is, in sentences.' })
  remains!: string[];
}
