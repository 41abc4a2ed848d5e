import { shortId, titleOf } from '@countersign/core';
import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { ForAgents } from '../../platform/auth/for-agents';
import { PageArgs } from '../../platform/graphql/paging';
import { Input } from '../../platform/graphql/schema-kit';
import { JournalReader } from '../../platform/journal/journal-reader';
import { JournalEntryConnection } from '../../platform/journal/journal.model';
import { ProjectModel } from '../projects/project.model';
import { ProjectsService } from '../projects/projects.service';
import { NotesService } from './notes.service';
import { ProjectSecrets } from './project-secrets';
import type { SessionEntity } from './session.entity';
import { AddNoteInput, AddPlanStepInput, SessionsArgs, SetCommitMessageInput } from './session.input';
import { NoteModel, PlanStepModel, SessionConnection, SessionModel } from './session.model';
import { sessionAggregate, SessionsService } from './sessions.service';

@Resolver(() => SessionModel)
export class SessionsResolver {
  constructor(
    private readonly service: SessionsService,
    private readonly notesService: NotesService,
    private readonly projects: ProjectsService,
    private readonly secrets: ProjectSecrets,
    private readonly journal: JournalReader,
  ) {}

  @Query(() => SessionModel, { nullable: true, description: 'One session.' })
  @ForAgents('read-session')
  session(@Args('id', { type: () => ID }) id: string): Promise<SessionModel | null> {
    return this.service.find(id);
  }

  @Query(() => SessionConnection, { description: 'Sessions, newest first.' })
  sessions(@Args() args: SessionsArgs): Promise<SessionConnection> {
    return this.service.list(args);
  }

  @Mutation(() => SessionModel, { description: "Records a step of a session's plan." })
  @ForAgents('change-session')
  addPlanStep(@Input() input: AddPlanStepInput): Promise<SessionModel> {
    return this.secrets.withinSession(input.sessionId, () => this.notesService.addPlanStep(input));
  }

  @Mutation(() => SessionModel, { description: 'Records a note, also on a session that has ended.' })
  @ForAgents('note-session')
  addNote(@Input() input: AddNoteInput): Promise<SessionModel> {
    return this.secrets.withinSession(input.sessionId, () => this.notesService.addNote(input));
  }

  @Mutation(() => SessionModel, {
    description: 'Changes the commit message. Commit hooks must then pass again.',
  })
  setCommitMessage(@Input() input: SetCommitMessageInput): Promise<SessionModel> {
    return this.secrets.withinSession(input.sessionId, () => this.service.setCommitMessage(input));
  }

  @ResolveField(() => String, { description: 'The first eight characters of its id.' })
  @ForAgents('checked-within')
  shortId(@Parent() session: SessionEntity): string {
    return shortId(session.id);
  }

  @ResolveField(() => String, { description: "The prompt's first line, shortened." })
  @ForAgents('checked-within')
  title(@Parent() session: SessionEntity): string {
    return titleOf(session.prompt);
  }

  @ResolveField(() => ProjectModel, { description: 'The project that it changes.' })
  project(@Parent() session: SessionEntity): Promise<ProjectModel> {
    return this.projects.get(session.projectId);
  }

  @ResolveField(() => [PlanStepModel], { description: 'Its plan, in order.' })
  @ForAgents('checked-within')
  planSteps(@Parent() session: SessionEntity): Promise<PlanStepModel[]> {
    return this.notesService.planSteps(session.id);
  }

  @ResolveField(() => [NoteModel], { description: 'Its notes, oldest first.' })
  @ForAgents('checked-within')
  notes(@Parent() session: SessionEntity): Promise<NoteModel[]> {
    return this.notesService.notes(session.id);
  }

  @ResolveField(() => JournalEntryConnection, { description: 'Its journal, newest first.' })
  timeline(@Parent() session: SessionEntity, @Args() page: PageArgs): Promise<JournalEntryConnection> {
    return this.journal.page(sessionAggregate(session.id), page);
  }

  @ResolveField(() => [String], { description: 'Verifies its hash chain. Empty when the journal is whole.' })
  journalFaults(@Parent() session: SessionEntity): Promise<string[]> {
    return this.journal.faults(sessionAggregate(session.id));
  }
}
