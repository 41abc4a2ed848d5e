import { ArgsType, Field, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { ServiceState } from './service-process';

const ServiceStateEnum = graphqlEnum<ServiceState>('ServiceState', 'Where a session’s service stands.', {
  STOPPED: 'It does not run.',
  STARTING: 'It runs, and has not answered its probe yet.',
  READY: 'It has answered its probe.',
  FAILED: 'It ended by itself, or was not ready in time.',
});

@ObjectType('Service', { description: 'A dev server from countersign.yml, as it runs for one session.' })
export class ServiceModel {
  @Field(() => String, { description: 'Its key under services.' })
  name!: string;

  @Field(() => String, { description: 'What starts it.' })
  command!: string;

  @Field(() => ServiceStateEnum, { description: 'Where it stands.' })
  state!: ServiceState;

  @Field(() => String, { nullable: true, description: 'Why it failed.' })
  error!: string | null;

  @Field(() => Int, { nullable: true, description: 'The port that it was given, while it runs.' })
  port!: number | null;

  @Field(() => String, {
    nullable: true,
    description: 'Where to open it on the server’s machine, once ready.',
  })
  previewUrl!: string | null;
}

@ObjectType('Screenshot', {
  description: 'A page of a service, as a browser showed it. The PNG is at /sessions/SESSION/screenshots/ID.',
})
export class ScreenshotModel extends RecordModel {
  @Field(() => String, { description: 'The service that showed it.' })
  service!: string;

  @Field(() => String, { description: 'The page.' })
  path!: string;

  @Field(() => String, { description: 'The tree that it is evidence of.' })
  tree!: string;

  @Field(() => Int, { description: 'In pixels.' })
  width!: number;

  @Field(() => Int, { description: 'In pixels.' })
  height!: number;
}

@ArgsType()
export class ServicesArgs {
  @Field(() => String, {
    nullable: true,
    description: 'The host name that holds your sign-in cookie, which previewUrl avoids. Default: 127.0.0.1.',
  })
  signedInAt?: string | null;
}

@InputType({ description: 'Names one service of a session.' })
export class ServiceInput {
  @Field(() => ID, { description: "The session's id." })
  sessionId!: string;

  @Field(() => String, { description: "The service's name." })
  name!: string;
}
