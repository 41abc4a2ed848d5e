import { Field, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const JobStatus = graphqlEnum('JobStatus', 'Where a job that is not done stands.', {
  WAITING: 'It waits for a worker, or for the pause to end.',
  RUNNING: 'A worker has it.',
  RETRYING: 'It failed, and will be tried again.',
  FAILED: 'It failed too often to be tried again.',
  CANCELLED: 'A person cancelled it.',
});

@ObjectType('Job', { description: 'A piece of background work that is due and not done.' })
export class JobModel {
  @Field(() => ID, { description: 'Its id.' })
  id!: string;

  @Field(() => String, { description: 'The kind of work.' })
  queue!: string;

  @Field(() => JobStatus, { description: 'Where it stands.' })
  status!: keyof typeof JobStatus;

  @Field(() => Boolean, { description: 'Whether it has failed, or has run for more than an hour.' })
  stuck!: boolean;

  @Field(() => Date, { description: 'When it started to run, or else when it became due.' })
  since!: Date;

  @Field(() => Int, { description: 'How often it has been tried again.' })
  retries!: number;

  @Field(() => String, { nullable: true, description: 'Why its last try failed.' })
  error!: string | null;

  @Field(() => ID, { nullable: true, description: 'The session that it works for.' })
  sessionId!: string | null;
}

@InputType({ description: 'Names a job.' })
export class JobInput {
  @Field(() => ID, { description: "The job's id, or a unique prefix of it." })
  jobId!: string;
}
