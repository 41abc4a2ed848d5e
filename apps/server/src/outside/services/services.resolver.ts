import { Args, Int, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { OutputPage } from '../../change/validations/validation.model';
import { Input } from '../../platform/graphql/schema-kit';
import { ScreenshotsService } from './screenshots.service';
import { ScreenshotModel, ServiceInput, ServiceModel, ServicesArgs } from './service.model';
import { ServicesService } from './services.service';

@Resolver(() => SessionModel)
export class ServicesResolver {
  constructor(
    private readonly sessions: SessionsService,
    private readonly service: ServicesService,
    private readonly shots: ScreenshotsService,
  ) {}

  @Query(() => OutputPage, {
    description: 'The recent log of a service. Watch the kind `service` with the session’s id for more.',
  })
  serviceOutput(
    @Input() input: ServiceInput,
    @Args('offset', { type: () => Int, defaultValue: 0, description: 'An earlier nextOffset.' })
    offset: number,
  ): Promise<OutputPage> {
    return this.service.output(input, offset);
  }

  @Mutation(() => SessionModel, {
    description: 'Starts a service unless it runs, and waits until it is ready.',
  })
  async startService(@Input() input: ServiceInput): Promise<SessionModel> {
    await this.service.start(input);
    return this.sessions.get(input.sessionId);
  }

  @Mutation(() => SessionModel, { description: 'Stops a service, starts it, and waits until it is ready.' })
  async restartService(@Input() input: ServiceInput): Promise<SessionModel> {
    await this.service.restart(input);
    return this.sessions.get(input.sessionId);
  }

  @Mutation(() => SessionModel, { description: 'Stops a service, with all that it started.' })
  async stopService(@Input() input: ServiceInput): Promise<SessionModel> {
    await this.service.stop(input);
    return this.sessions.get(input.sessionId);
  }

  @ResolveField(() => [ServiceModel], {
    description: "The project's services, as they run for this session.",
  })
  services(@Parent() session: SessionEntity, @Args() { signedInAt }: ServicesArgs): Promise<ServiceModel[]> {
    return this.service.list(session, signedInAt ?? undefined);
  }

  @ResolveField(() => [ScreenshotModel], { description: 'Its screenshots, oldest first.' })
  screenshots(@Parent() session: SessionEntity): Promise<ScreenshotModel[]> {
    return this.shots.list(session.id);
  }
}
