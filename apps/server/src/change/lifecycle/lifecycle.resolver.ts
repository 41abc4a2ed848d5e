import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { ForAgents } from '../../platform/auth/for-agents';
import { Input } from '../../platform/graphql/schema-kit';
import { ExecService } from './exec.service';
import { FinalizeService } from './finalize.service';
import { FinalizeSessionInput, RecordExecInput, StartSessionInput } from './lifecycle.input';
import { NarrativeService } from './narrative.service';
import { StartService } from './start.service';

@Resolver(() => SessionModel)
export class LifecycleResolver {
  constructor(
    private readonly starter: StartService,
    private readonly exec: ExecService,
    private readonly finalizer: FinalizeService,
    private readonly narratives: NarrativeService,
  ) {}

  @Mutation(() => SessionModel, {
    description: 'Starts a session. Its files are there on return; setup may still be running.',
  })
  @ForAgents('start-session')
  startSession(@Input() input: StartSessionInput): Promise<SessionModel> {
    return this.starter.start(input);
  }

  @Mutation(() => SessionModel, {
    description: "Records the user's own command, takes a checkpoint and queues the checks.",
  })
  recordExec(@Input() input: RecordExecInput): Promise<SessionModel> {
    return this.exec.record(input);
  }

  @Mutation(() => SessionModel, {
    description: 'Ends a session without a landing. COMPLETED needs passing checks.',
  })
  finalizeSession(@Input() input: FinalizeSessionInput): Promise<SessionModel> {
    return this.finalizer.finalize(input);
  }

  @Mutation(() => SessionModel, {
    description: 'Puts the work on the branch countersign/<short id>, whatever the gate says.',
  })
  exportBranch(@Input() input: SessionInput): Promise<SessionModel> {
    return this.finalizer.exportBranch(input.sessionId);
  }

  @ResolveField(() => String, { description: 'What was planned, changed and validated, in sentences.' })
  narrative(@Parent() session: SessionEntity): Promise<string> {
    return this.narratives.of(session);
  }
}
