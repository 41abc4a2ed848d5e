import type { SessionStatus } from '@countersign/core';
import { Field, InputType, Int } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionStatusEnum } from '../../base/sessions/session.model';
import { Json } from '../../platform/graphql/schema-kit';

@InputType({ description: 'A change to begin.' })
export class StartSessionInput extends ProjectInput {
  @Field(() => String, { description: "What is wanted. Its first line becomes the commit's subject." })
  prompt!: string;

  @Field(() => String, {
    nullable: true,
    description: "The branch that it starts from and lands on. Default: the project's.",
  })
  targetBranch?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'More about the change. It becomes the body of the commit.',
  })
  description?: string | null;

  @Field(() => String, { nullable: true, description: 'Such as fix. A profile can attach checks to it.' })
  changeType?: string | null;

  @Field(() => Json, { nullable: true, description: 'Anything to keep with the session.' })
  metadata?: unknown;
}

@InputType({ description: 'A command that the user ran in the workspace, on their own terminal.' })
export class RecordExecInput extends SessionInput {
  @Field(() => [String], { description: 'The program and its arguments.' })
  command!: string[];

  @Field(() => Int, { nullable: true, description: 'Set when it exited by itself.' })
  exitCode?: number | null;

  @Field(() => String, { nullable: true, description: 'The signal that ended it.' })
  signal?: string | null;

  @Field(() => Int, { description: 'How long it ran.' })
  durationMs!: number;
}

@InputType({ description: 'How a session ends without landing.' })
export class FinalizeSessionInput extends SessionInput {
  @Field(() => SessionStatusEnum, { description: 'COMPLETED, FAILED or CANCELLED.' })
  status!: SessionStatus;

  @Field(() => Json, { nullable: true, description: "Kept as given. Default: the session's narrative." })
  summary?: unknown;

  @Field(() => String, {
    nullable: true,
    description: 'The tree that you saw. STALE when the workspace holds another.',
  })
  tree?: string | null;
}
