import { shortId, titleOf } from '@countersign/core';
import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { ConversationModel } from '../../agents/conversations/conversation.model';
import { ConversationsService } from '../../agents/conversations/conversations.service';
import { ProjectModel } from '../../base/projects/project.model';
import { ProjectsService } from '../../base/projects/projects.service';
import { QuestionModel } from '../../base/questions/question.model';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Input } from '../../platform/graphql/schema-kit';
import { RunControlsService } from './controls.service';
import { PlanModel } from './plan.model';
import { PlansService } from './plans.service';
import { RunTurns } from './run-turns';
import type { RunEntity } from './run.entity';
import { EditPlanInput, ExecuteRunInput, RunInput, RunsArgs, StartRunInput } from './run.input';
import { RunConnection, RunModel, RunUsage } from './run.model';
import { RunsService } from './runs.service';
import { StartRunService } from './start-run.service';

@Resolver(() => RunModel)
export class RunsResolver {
  constructor(
    private readonly service: RunsService,
    private readonly starter: StartRunService,
    private readonly controls: RunControlsService,
    private readonly plansService: PlansService,
    private readonly turns: RunTurns,
    private readonly conversationsService: ConversationsService,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
  ) {}

  @Query(() => RunModel, { nullable: true, description: 'One run.' })
  run(@Args('id', { type: () => ID }) id: string): Promise<RunModel | null> {
    return this.service.find(id);
  }

  @Query(() => RunConnection, { description: 'Runs, newest first.' })
  runs(@Args() args: RunsArgs): Promise<RunConnection> {
    return this.service.list(args);
  }

  @Mutation(() => RunModel, {
    description:
      'Starts a run in a new session. A bad plan, or no model for a needed role, is refused and stores nothing.',
  })
  startRun(@Input() input: StartRunInput): Promise<RunModel> {
    return this.starter.start(input);
  }

  @Mutation(() => RunModel, {
    description: "Starts a new run on an ended run's latest plan, and returns the new one.",
  })
  executeRun(@Input() input: ExecuteRunInput): Promise<RunModel> {
    return this.starter.execute(input);
  }

  @Mutation(() => RunModel, {
    description: "Starts a new run with an ended one's goal, options and limits, and returns the new one.",
  })
  retryRun(@Input() input: RunInput): Promise<RunModel> {
    return this.starter.retry(input.runId);
  }

  @Mutation(() => RunModel, {
    description:
      'Adds a version after a plan that is stored or waits for approval. The approval is asked anew.',
  })
  editPlan(@Input() input: EditPlanInput): Promise<RunModel> {
    return this.controls.editPlan(input);
  }

  @Mutation(() => RunModel, { description: 'Lets running steps finish, and starts nothing new.' })
  pauseRun(@Input() input: RunInput): Promise<RunModel> {
    return this.controls.pause(input.runId);
  }

  @Mutation(() => RunModel, { description: 'Lifts a pause. It answers no question and approves nothing.' })
  resumeRun(@Input() input: RunInput): Promise<RunModel> {
    return this.controls.resume(input.runId);
  }

  @Mutation(() => RunModel, { description: 'Stops its processes and model calls. Its session stays open.' })
  cancelRun(@Input() input: RunInput): Promise<RunModel> {
    return this.controls.cancel(input.runId);
  }

  @ResolveField(() => String, { description: 'The first eight characters of its id.' })
  shortId(@Parent() run: RunEntity): string {
    return shortId(run.id);
  }

  @ResolveField(() => String, { description: "The goal's first line, shortened." })
  title(@Parent() run: RunEntity): string {
    return titleOf(run.goal);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'Once it has ended: the closing report as plain text, and where its change is now.',
  })
  summary(@Parent() run: RunEntity): Promise<string | null> {
    return this.service.report(run);
  }

  @ResolveField(() => ProjectModel, { description: 'The project that it works on.' })
  project(@Parent() run: RunEntity): Promise<ProjectModel> {
    return this.projects.get(run.projectId);
  }

  @ResolveField(() => SessionModel, { nullable: true, description: 'Where it works. A dry run has none.' })
  async session(@Parent() { sessionId }: RunEntity): Promise<SessionModel | null> {
    return sessionId === null ? null : this.sessions.get(sessionId);
  }

  @ResolveField(() => [PlanModel], { description: 'Every version of its plan, oldest first.' })
  plans(@Parent() run: RunEntity): Promise<PlanModel[]> {
    return this.plansService.list(run.id);
  }

  @ResolveField(() => [QuestionModel], {
    description: 'All that it, its steps and its agents have asked, oldest first.',
  })
  questions(@Parent() run: RunEntity): Promise<QuestionModel[]> {
    return this.service.questions(run.id);
  }

  @ResolveField(() => [ConversationModel], {
    description: 'Those of its planner and its agents, oldest first.',
  })
  conversations(@Parent() run: RunEntity): Promise<ConversationModel[]> {
    return this.conversationsService.list({ runId: run.id });
  }

  @ResolveField(() => RunUsage, { description: 'Tokens, cost and time so far.' })
  usage(@Parent() run: RunEntity): Promise<RunUsage> {
    return this.turns.usage(run);
  }
}

@Resolver(() => SessionModel)
export class SessionRunsResolver {
  constructor(private readonly service: RunsService) {}

  @ResolveField(() => [RunModel], { description: 'The runs that have worked in it, oldest first.' })
  runs(@Parent() session: SessionEntity): Promise<RunModel[]> {
    return this.service.ofSession(session.id);
  }
}
