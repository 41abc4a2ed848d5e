import { Field, Float, ID, InputType, Int, ObjectType } from '@nestjs/graphql';

@ObjectType('Pause', { description: 'While it lasts, no turn, step, validation or landing starts.' })
export class PauseModel {
  @Field(() => Date, { description: 'When it began.' })
  since!: Date;

  @Field(() => String, { description: 'Who paused.' })
  by!: string;
}

@ObjectType('WorkspaceUse', { description: "A session's workspace on the server's disk." })
export class WorkspaceUse {
  @Field(() => ID, { description: 'Its session.' })
  sessionId!: string;

  @Field(() => String, { description: "The first line of the session's prompt." })
  title!: string;

  @Field(() => Boolean, { description: 'Whether the session has ended.' })
  ended!: boolean;

  @Field(() => Float, { description: 'Its size.' })
  bytes!: number;
}

@ObjectType('DiskUse', { description: 'What takes room in the data folder.' })
export class DiskUse {
  @Field(() => [WorkspaceUse], { description: 'The workspaces, largest first.' })
  workspaces!: WorkspaceUse[];

  @Field(() => Float, { description: 'The size of the checkouts in which checks run.' })
  checkoutBytes!: number;

  @Field(() => Float, { description: 'The size of the workspaces that are prepared for new sessions.' })
  preparedBytes!: number;

  @Field(() => Float, { description: 'The size of the stores, which hold the checkpoints.' })
  storeBytes!: number;
}

@ObjectType('WorkspaceCleanUp', { description: 'What a clean-up does with one workspace.' })
export class WorkspaceCleanUp extends WorkspaceUse {
  @Field(() => Boolean, { description: 'Whether it has edits that get a checkpoint first.' })
  hasNewEdits!: boolean;

  @Field(() => [String], {
    description: 'Ignored and copied files and folders. No checkpoint holds them, and they go.',
  })
  ignored!: string[];

  @Field(() => String, { nullable: true, description: 'Why it stays. Null when it is removed.' })
  keptBecause!: string | null;
}

@ObjectType('CleanUp', { description: 'What a clean-up did, or would do.' })
export class CleanUp {
  @Field(() => [WorkspaceCleanUp], { description: 'The workspaces whose retention has passed.' })
  workspaces!: WorkspaceCleanUp[];

  @Field(() => Float, { description: 'The size of the idle check checkouts that are removed.' })
  checkoutBytes!: number;

  @Field(() => Float, { description: 'The size of all that is removed.' })
  freedBytes!: number;

  @Field(() => [String], {
    description: 'Names each thing that is removed, as it is now. Give these to `cleanUp`.',
  })
  keys!: string[];
}

@InputType({ description: 'How far a clean-up goes. The defaults are under `retention` in config.yml.' })
export class CleanUpInput {
  @Field(() => Int, {
    nullable: true,
    description: "Days that ended sessions' workspaces and unused check checkouts stay.",
  })
  endedDays?: number | null;

  @Field(() => Int, { nullable: true, description: 'Days that the workspace of an idle open session stays.' })
  idleDays?: number | null;

  @Field(() => [ID], {
    nullable: true,
    description: "Only these sessions' workspaces.",
  })
  sessionIds?: string[] | null;

  @Field(() => [String], {
    nullable: true,
    description:
      "A preview's keys. Then only what that showed as going is removed, unless it has changed since.",
  })
  keys?: string[] | null;
}

@InputType({ description: 'Where a backup goes.' })
export class CreateBackupInput {
  @Field(() => String, { description: "The absolute path of a new file on the server's machine." })
  path!: string;
}

@ObjectType('Backup', { description: 'A backup that was written.' })
export class Backup {
  @Field(() => String, { description: "Its file on the server's machine." })
  path!: string;

  @Field(() => Float, { description: 'Its size.' })
  bytes!: number;

  @Field(() => [String], { description: 'What is damaged, and so is not in it. All else is.' })
  leftOut!: string[];
}
