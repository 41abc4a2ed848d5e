import { Args, Query, Resolver } from '@nestjs/graphql';
import { PageArgs } from '../../platform/graphql/paging';
import { NotificationConnection, OutboxBacklog } from './notification.model';
import { NotificationsService } from './notifications.service';
import { Outbox } from './outbox';

@Resolver()
export class NotificationsResolver {
  constructor(
    private readonly service: NotificationsService,
    private readonly deliveries: Outbox,
  ) {}

  @Query(() => NotificationConnection, { description: 'Notifications, newest first.' })
  notifications(@Args() page: PageArgs): Promise<NotificationConnection> {
    return this.service.list(page);
  }

  @Query(() => [OutboxBacklog], { description: 'The recipients for whom notifications wait.' })
  outbox(): Promise<OutboxBacklog[]> {
    return this.deliveries.backlog();
  }
}
