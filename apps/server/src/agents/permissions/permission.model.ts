import { Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';

@ObjectType('StoredPermission', { description: 'What a person has allowed for good in one project.' })
export class StoredPermissionModel extends RecordModel {
  @Field(() => ID, { description: 'The project in which it holds.' })
  projectId!: string;

  @Field(() => String, { description: 'The tool.' })
  tool!: string;

  @Field(() => String, { description: 'What was asked for, in a line.' })
  title!: string;

  @Field(() => String, { nullable: true, description: 'The exact command, with secrets masked.' })
  command!: string | null;

  @Field(() => [String], { description: 'The exact paths.' })
  paths!: string[];

  @Field(() => String, { description: 'Who answered "always".' })
  grantedBy!: string;
}

@InputType({ description: 'A stored permission to take back.' })
export class RevokePermissionInput {
  @Field(() => ID, { description: 'Its id.' })
  permissionId!: string;
}
