import type { SessionStatus } from '@countersign/core';
import { ArgsType, Field, ID, InputType } from '@nestjs/graphql';
import { PageArgs } from '../../platform/graphql/paging';
import type { NoteLevel } from './session.entity';
import { NoteLevelEnum, SessionStatusEnum } from './session.model';

@InputType({ description: 'Names a session.' })
export class SessionInput {
  @Field(() => ID, { description: "The session's id." })
  sessionId!: string;
}

@InputType({ description: 'Narrows a list of sessions. All parts must match.' })
export class SessionFilter {
  @Field(() => ID, { nullable: true, description: "Only this project's." })
  projectId?: string | null;

  @Field(() => [SessionStatusEnum], { nullable: true, description: 'Only those with one of these statuses.' })
  status?: SessionStatus[] | null;

  @Field(() => String, {
    nullable: true,
    description: 'Words of the prompt or description, or the start of an id.',
  })
  search?: string | null;
}

@ArgsType()
export class SessionsArgs extends PageArgs {
  @Field(() => SessionFilter, { nullable: true, description: 'Default: every session.' })
  filter?: SessionFilter | null;
}

@InputType({ description: "A step for a session's plan." })
export class AddPlanStepInput extends SessionInput {
  @Field(() => String, { description: 'The step, in a line.' })
  title!: string;

  @Field(() => String, { nullable: true, description: 'More about it.' })
  details?: string | null;
}

@InputType({ description: 'A remark on a session.' })
export class AddNoteInput extends SessionInput {
  @Field(() => String, { description: 'The remark.' })
  message!: string;

  @Field(() => NoteLevelEnum, { defaultValue: 'INFO', description: 'How much it matters.' })
  level!: NoteLevel;
}

@InputType({ description: 'The message that a session lands with.' })
export class SetCommitMessageInput extends SessionInput {
  @Field(() => String, { description: 'A subject line, and optionally a body.' })
  message!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The message that you began from. STALE when it is another by now.',
  })
  replaces?: string | null;
}
