import { Field, Float, ID, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const HealthStatus = graphqlEnum('HealthStatus', 'How a part is doing.', {
  WORKING: 'It worked when it was last used.',
  IDLE: 'It is off, is starting, or has not been used yet.',
  FAILING: 'It failed when it was last used.',
});

@ObjectType({ description: 'The health of one part that Countersign depends on.' })
export class Health {
  @Field(() => String, { description: 'What it is, such as "MCP server".' })
  kind!: string;

  @Field(() => String, { description: 'Which one it is.' })
  name!: string;

  @Field(() => HealthStatus, { description: 'How it is doing.' })
  status!: keyof typeof HealthStatus;

  @Field(() => String, { description: 'What was seen.' })
  detail!: string;
}

@ObjectType({ description: 'One kind of job, and its workers.' })
export class QueueLoad {
  @Field(() => String, { description: 'The kind of work.' })
  queue!: string;

  @Field(() => Int, { description: 'How many of its jobs all workers together can run at once.' })
  workers!: number;

  @Field(() => Int, { description: 'Jobs that a worker has.' })
  running!: number;

  @Field(() => Int, { description: 'Jobs that wait for a worker, for another try, or for the pause to end.' })
  waiting!: number;

  @Field(() => Date, { nullable: true, description: 'Since when the oldest of those has waited.' })
  waitingSince!: Date | null;
}

@ObjectType({ description: 'How much is under way and how much waits.' })
export class Activity {
  @Field(() => Int, { description: 'Runs that have not ended.' })
  activeRuns!: number;

  @Field(() => Int, { description: 'Sessions that have not ended.' })
  openSessions!: number;

  @Field(() => Int, { description: 'Questions that wait for a person.' })
  waitingQuestions!: number;
}

@ObjectType({ description: 'A session that a figure counts.' })
export class CountedSession {
  @Field(() => ID, { description: 'Its id.' })
  id!: string;

  @Field(() => String, { description: 'The first line of its prompt.' })
  title!: string;
}

const Measure = graphqlEnum('Measure', 'What a figure measures.', {
  LANDED: 'Sessions that landed.',
  FIRST_PASS:
    'The share of sessions, from 0 to 1, whose first checked tree passed at the first try. By the first agent that wrote in them.',
  RETRIES: 'New plans, further attempts at a chunk, and checks that ran again after a failure.',
  WAITING: 'Milliseconds between questions and their answers.',
  TOKENS: 'Tokens of turns that ended.',
  COST: 'US dollars of turns that ended and reported a cost.',
});

@ObjectType({ description: "One series' value on one day." })
export class Figure {
  @Field(() => Measure, { description: 'What it measures.' })
  measure!: keyof typeof Measure;

  @Field(() => String, { description: "The series within the measure, such as an agent's name." })
  series!: string;

  @Field(() => String, { description: 'The day in UTC, as YYYY-MM-DD.' })
  day!: string;

  @Field(() => Float, { description: "In the measure's unit." })
  value!: number;
}

@ObjectType({ description: 'How one check of one project has behaved.' })
export class CheckFigure {
  @Field(() => String, { description: "The project's name." })
  project!: string;

  @Field(() => String, { description: "The check's name." })
  check!: string;

  @Field(() => Float, {
    description: 'Median milliseconds for a slow check; trees with both results for a flaky one.',
  })
  value!: number;
}

@ObjectType({ description: 'What has happened over some days.' })
export class Statistics {
  @Field(() => [String], { description: 'The days in UTC, as YYYY-MM-DD, ending today.' })
  days!: string[];

  @Field(() => [Figure], { description: 'By day. A day on which nothing happened has none.' })
  figures!: Figure[];

  @Field(() => [CheckFigure], { description: 'The ten checks with the longest median duration.' })
  slowestChecks!: CheckFigure[];

  @Field(() => [CheckFigure], {
    description: 'The ten checks that most often both passed and failed on one tree.',
  })
  flakiestChecks!: CheckFigure[];
}
