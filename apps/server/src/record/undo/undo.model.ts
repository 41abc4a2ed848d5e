import { Field, ObjectType } from '@nestjs/graphql';
import { CommitModel } from '../provenance/provenance.model';

@ObjectType({ description: 'Later work that may depend on what would be undone.' })
class Dependent {
  @Field(() => CommitModel, { description: 'The later commit.' })
  commit!: CommitModel;

  @Field(() => [String], { description: 'The files that both changed.' })
  paths!: string[];
}

@ObjectType({ description: 'What undoing a landed session would run into.' })
export class UndoPreview {
  @Field(() => String, { description: 'The branch that the undo would land on.' })
  branch!: string;

  @Field(() => [String], { description: 'The files that the session changed.' })
  paths!: string[];

  @Field(() => [Dependent], { description: 'Later commits that changed the same files, newest first.' })
  dependents!: Dependent[];

  @Field(() => [String], { description: 'The files in which the undo would conflict with them.' })
  conflicts!: string[];
}
