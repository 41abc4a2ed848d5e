import type { ValidationKind } from '@countersign/core';
import { Args, ID, Int, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Input } from '../../platform/graphql/schema-kit';
import { CheckpointModel } from '../checkpoints/checkpoint.model';
import { ChecksService } from './checks.service';
import { OutputService } from './output.service';
import { SetupService } from './setup.service';
import type { ValidationEntity } from './validation.entity';
import {
  OutputPage,
  RunValidationInput,
  ValidationInput,
  ValidationKindEnum,
  ValidationModel,
} from './validation.model';
import { ValidationsService } from './validations.service';
import { WorkspaceSetupService } from './workspace-setup.service';

@Resolver(() => ValidationModel)
export class ValidationsResolver {
  constructor(
    private readonly service: ValidationsService,
    private readonly checks: ChecksService,
    private readonly outputService: OutputService,
    private readonly sessions: SessionsService,
  ) {}

  @Query(() => ValidationModel, { nullable: true, description: 'One validation.' })
  validation(@Args('id', { type: () => ID }) id: string): Promise<ValidationModel | null> {
    return this.service.find(id);
  }

  @Mutation(() => [ValidationModel], {
    description: 'Takes a checkpoint and queues validations of it. It does not wait for them.',
  })
  runValidation(@Input() input: RunValidationInput): Promise<ValidationModel[]> {
    return this.checks.run(input);
  }

  @Mutation(() => ValidationModel, { description: 'Stops a validation and every process that it started.' })
  cancelValidation(@Input() input: ValidationInput): Promise<ValidationModel> {
    return this.service.cancel(input.validationId);
  }

  @Mutation(() => CheckpointModel, {
    description: "Makes a checkpoint of what a validation's command changed.",
  })
  takeValidationChanges(@Input() input: ValidationInput): Promise<CheckpointModel> {
    return this.checks.takeChanges(input.validationId);
  }

  @ResolveField(() => String, { description: 'Its standard output so far, redacted.' })
  stdout(@Parent() validation: ValidationEntity): Promise<string> {
    return this.outputService.text(validation, 'stdout');
  }

  @ResolveField(() => String, { description: 'Its standard error so far, redacted.' })
  stderr(@Parent() validation: ValidationEntity): Promise<string> {
    return this.outputService.text(validation, 'stderr');
  }

  @ResolveField(() => OutputPage, {
    description:
      'Both streams in order. Ask again from nextOffset while hasMore, and after each invalidation.',
  })
  output(
    @Parent() validation: ValidationEntity,
    @Args('offset', { type: () => Int, defaultValue: 0 }) offset: number,
  ): Promise<OutputPage> {
    return this.outputService.page(validation, offset);
  }

  @ResolveField(() => Boolean, {
    description: 'It did not run: the same command had passed on the same tree and setup.',
  })
  reused(@Parent() validation: ValidationEntity): boolean {
    return validation.reusedFromId !== null;
  }

  @ResolveField(() => Boolean, { description: "It ran on other files than the session's present ones." })
  async outdated(
    @Parent() { kind, variant, tree, baseCommit, sessionId }: ValidationEntity,
  ): Promise<boolean> {
    const session = await this.sessions.get(sessionId);
    if (kind === 'PROOF' || variant) return baseCommit !== session.baseCommit;
    return kind !== 'SETUP' && tree !== (kind === 'BASELINE' ? session.baseTree : session.tree);
  }

  @ResolveField(() => Boolean, {
    description: 'Its command changed files, and the session can take that as a checkpoint.',
  })
  async canTakeChanges(@Parent() { changedTree, tree, sessionId }: ValidationEntity): Promise<boolean> {
    if (changedTree === null) return false;
    const session = await this.sessions.get(sessionId);
    return session.status === 'OPEN' && session.tree === tree;
  }
}

@Resolver(() => SessionModel)
export class SessionValidationsResolver {
  constructor(
    private readonly service: ValidationsService,
    private readonly setupService: SetupService,
    private readonly workspaceSetup: WorkspaceSetupService,
  ) {}

  @Mutation(() => String, {
    description:
      'Makes the workspace ready on this server’s disk, with the latest checkpoint and with setup done. Gives the project’s folder in it.',
  })
  openWorkspace(@Input() input: SessionInput): Promise<string> {
    return this.workspaceSetup.open(input.sessionId);
  }

  @Mutation(() => ValidationModel, {
    nullable: true,
    description: 'Runs copy and setup in the workspace again, if there are any.',
  })
  runSetup(@Input() input: SessionInput): Promise<ValidationModel | null> {
    return this.setupService.run(input.sessionId);
  }

  @ResolveField(() => [ValidationModel], {
    description: 'Oldest first. SETUP, BASELINE and PROOF come only when kinds names them.',
  })
  validations(
    @Parent() session: SessionEntity,
    @Args('kinds', { type: () => [ValidationKindEnum], nullable: true })
    kinds: ValidationKind[] | null | undefined,
  ): Promise<ValidationModel[]> {
    return this.service.list(session.id, kinds ?? undefined);
  }

  @ResolveField(() => ValidationModel, {
    nullable: true,
    description: 'The latest run of copy and setup in its workspace.',
  })
  setup(@Parent() session: SessionEntity): Promise<ValidationModel | null> {
    return this.service.latestSetup(session.id);
  }
}
