import { parseUserValue } from '@countersign/core';
import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { ActionRecords } from './action-records';
import { argumentsField } from './action-tools';
import { ActionModel, ActionRequestInput, ActionRequestModel, RequestActionInput } from './action.model';
import { ActionsService } from './actions.service';

@Resolver(() => SessionModel)
export class ActionsResolver {
  constructor(
    private readonly service: ActionsService,
    private readonly records: ActionRecords,
  ) {}

  @Query(() => [ActionModel], { description: "A project's own actions, then the built-in ones." })
  actions(
    @Args('projectId', { type: () => ID, description: "The project's id." }) projectId: string,
  ): Promise<ActionModel[]> {
    return this.service.list(projectId);
  }

  @Query(() => ActionRequestModel, { description: 'One request for an action.' })
  actionRequest(
    @Args('id', { type: () => ID, description: 'Its id.' }) id: string,
  ): Promise<ActionRequestModel> {
    return this.records.get(id);
  }

  @Mutation(() => ActionRequestModel, {
    description:
      'Requests an action on the present tree. It is performed once the policy or a person approves.',
  })
  requestAction(@Input() { sessionId, name, ...input }: RequestActionInput): Promise<ActionRequestModel> {
    const values = parseUserValue('The arguments', input.arguments, argumentsField);
    return this.service.request({ sessionId, name, arguments: values });
  }

  @Mutation(() => ActionRequestModel, {
    description: 'Stops an action that waits, is queued or runs. One that has ended stays as it is.',
  })
  cancelAction(@Input() { requestId }: ActionRequestInput): Promise<ActionRequestModel> {
    return this.service.cancel(requestId);
  }

  @ResolveField(() => [ActionRequestModel], { description: 'Its requests for actions, oldest first.' })
  actionRequests(@Parent() session: SessionEntity): Promise<ActionRequestModel[]> {
    return this.records.list(session.id);
  }
}
