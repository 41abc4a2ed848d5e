import { Mutation, Resolver } from '@nestjs/graphql';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { ApproveSessionInput, ReviewSessionInput } from './approval.input';
import { ApprovalsService } from './approvals.service';

@Resolver()
export class ApprovalsResolver {
  constructor(private readonly approvals: ApprovalsService) {}

  @Mutation(() => SessionModel, {
    description: 'Approves one tree. STALE when the workspace holds another by now.',
  })
  approveSession(@Input() input: ApproveSessionInput): Promise<SessionModel> {
    return this.approvals.approveAsShown(input);
  }

  @Mutation(() => SessionModel, { description: 'Ends the session as CANCELLED. Its checkpoints are kept.' })
  rejectSession(@Input() input: ReviewSessionInput): Promise<SessionModel> {
    return this.approvals.reject(input);
  }
}
