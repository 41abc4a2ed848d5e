import { fileChangeSchema } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { NotesService } from '../../base/sessions/notes.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { StartService } from '../../change/lifecycle/start.service';
import { projectTool, sessionTool, waitSecondsField, type ServedTool } from '../tools/served-tool';
import { ToolRegistry } from '../tools/tool-registry';
import { AgentChangesService } from './agent-changes.service';
import { AgentChecksService } from './agent-checks.service';
import { AgentQuestionsService } from './agent-questions.service';
import { SessionReports } from './session-reports';

const text = z.string().trim().min(1);

/** What an agent needs to take a session from its start to a person's review, and no further. */
@Injectable()
export class SessionTools implements OnModuleInit {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly starter: StartService,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly reports: SessionReports,
    private readonly changes: AgentChangesService,
    private readonly checks: AgentChecksService,
    private readonly questions: AgentQuestionsService,
  ) {}

  onModuleInit(): void {
    this.tools.add(...this.forWorking(), ...this.forLooking(), ...this.forTalking());
  }

  private forWorking(): ServedTool[] {
    return [
      projectTool({
        name: 'start_session',
        description:
          "Starts a session for one change, in a checkout of its own at workspacePath. Work there, never in the user's checkout.",
        access: 'write',
        projectTokensOnly: true,
        input: {
          prompt: text.describe("What is wanted. Its first line becomes the commit's subject."),
          description: text.optional(),
          changeType: text.optional().describe('Such as fix. It may add checks.'),
        },
        run: async (input, { scope }) =>
          this.reports.overview(await this.starter.start({ ...input, projectId: scope.projectId })),
      }),
      sessionTool({
        name: 'add_plan_step',
        description:
          'Records what you are about to do, and returns the number to give apply_changes as planStep.',
        access: 'write',
        input: { title: text, details: text.optional() },
        run: (input, { session }) =>
          this.sessions.withLock(session.id, async ({ id }) => {
            await this.notes.addPlanStep({ ...input, sessionId: id });
            return { planStep: (await this.notes.planSteps(id)).length };
          }),
      }),
      sessionTool({
        name: 'apply_changes',
        description:
          'Creates, edits, renames or deletes files, all or nothing. To edit, prefer UPDATE with search and replace.',
        access: 'write',
        input: {
          changes: z.array(fileChangeSchema).min(1),
          planStep: z.number().int().min(1).optional().describe('The number that add_plan_step gave.'),
          reason: text.optional().describe('Without planStep: why this was not planned.'),
        },
        run: (input, call) => this.changes.apply(input, call),
      }),
      sessionTool({
        name: 'validate',
        description:
          "Checkpoints the workspace and runs the project's checks on it. If finished is false, call it again to go on waiting.",
        access: 'write',
        input: {
          check: text.optional().describe('One check by name. Default: all that the change needs.'),
          waitSeconds: waitSecondsField,
        },
        run: (input, call) => this.checks.validate(input, call),
      }),
      sessionTool({
        name: 'request_review',
        description:
          'Hands the work over. It validates, and a person is asked once nothing else blocks it: nextStep is then APPROVE.',
        access: 'write',
        input: {
          summary: text.describe('What you did, and what deserves a close look.'),
          commitMessage: text.optional(),
          waitSeconds: waitSecondsField,
        },
        run: (input, call) => this.checks.requestReview(input, call),
      }),
    ];
  }

  private forLooking(): ServedTool[] {
    return [
      sessionTool({
        name: 'show_session',
        description:
          'Its status, plan, notes and changed files, the blockers that keep it from landing, and the changes that a reviewer requested, with their line comments.',
        access: 'read',
        readOnly: true,
        input: {},
        run: (_, { session }) => this.reports.overview(session),
      }),
      sessionTool({
        name: 'show_diff',
        description:
          'What the latest checkpoint changes. A long diff is cut, so ask for a few paths at a time.',
        access: 'read',
        readOnly: true,
        input: { paths: z.array(text).optional().describe('As in changedFiles. Default: all.') },
        run: ({ paths }, { session }) => this.reports.diff(session, paths),
      }),
    ];
  }

  private forTalking(): ServedTool[] {
    return [
      sessionTool({
        name: 'add_note',
        description: 'Puts a remark on record for the person who reviews.',
        access: 'read',
        input: { message: text, level: z.enum(['INFO', 'WARNING', 'ERROR']).default('INFO') },
        run: async (input, { session }) => {
          await this.notes.addNote({ ...input, sessionId: session.id });
          return { noted: true };
        },
      }),
      sessionTool({
        name: 'ask_operator',
        description: 'Asks the person in charge. While the status is OPEN, come back with read_answer.',
        access: 'read',
        input: {
          question: text.max(4000),
          options: z.array(text.max(200)).max(10).optional().describe('Likely answers to offer.'),
          waitSeconds: waitSecondsField,
        },
        run: (input, call) => this.questions.ask(input, call),
      }),
      sessionTool({
        name: 'read_answer',
        description: 'Waits for the answer to a question from ask_operator.',
        access: 'read',
        readOnly: true,
        input: { questionId: text, waitSeconds: waitSecondsField },
        run: (input, call) => this.questions.read(input, call),
      }),
    ];
  }
}
