import { posix } from 'node:path';
import { changedPaths, describeChanges, type ToolOutcome } from '@countersign/agents';
import { fileChangeSchema, listOf, titleOf, type FileChange } from '@countersign/core';
import { runCommand, succeeded } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { EncryptedFiles } from '../../../base/sessions/encrypted-files';
import { ProjectsService } from '../../../base/projects/projects.service';
import { SandboxService } from '../../../base/sandbox/sandbox.service';
import { requireOpen, SessionsService } from '../../../base/sessions/sessions.service';
import { ChangesService } from '../../../change/checkpoints/changes.service';
import { CheckpointsService } from '../../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../../change/checkpoints/workspaces.service';
import { WorkspaceSetupService } from '../../../change/validations/workspace-setup.service';
import { Redaction } from '../../../platform/redaction';
import { ServerConfig } from '../../../platform/server-config';
import { defineTool, failure, sessionIdOf, success, type ToolCall } from '../tool';
import { ToolRegistry } from '../tool-registry';
import { BackgroundCommands } from './background-commands';

/** A plan's step has its own limit. A model that waits for a command which never ends learns of it soon. */
const TURN_TIMEOUT_SECONDS = 120;

const shellSchema = z
  .object({
    command: z.string().trim().min(1),
    timeoutSeconds: z
      .number()
      .positive()
      .max(1800)
      .nullish()
      .describe(`When to stop it. Default: ${TURN_TIMEOUT_SECONDS}, or a step's timeout.`),
    background: z
      .boolean()
      .nullish()
      .describe(
        'For a server or a long job: it runs on until you reply, and later commands reach its ports on localhost.',
      ),
    outsideSandbox: z
      .boolean()
      .nullish()
      .describe('Only for what the sandbox has refused. A person is asked, and a denial is final.'),
    reason: z.string().trim().nullish().describe('Why it must run outside the sandbox.'),
  })
  .refine(({ outsideSandbox, reason }) => !outsideSandbox || Boolean(reason), {
    path: ['outsideSandbox'],
    error: 'needs a "reason" for the person who decides. Add one.',
  });

@Injectable()
export class WritingTools implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly sandbox: SandboxService,
    private readonly workspaces: WorkspacesService,
    private readonly encrypted: EncryptedFiles,
    private readonly checkpoints: CheckpointsService,
    private readonly changes: ChangesService,
    private readonly setup: WorkspaceSetupService,
    private readonly background: BackgroundCommands,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      defineTool({
        name: 'apply_changes',
        description:
          'Creates, edits, renames or deletes files, all or nothing. To edit, prefer UPDATE with search and replace.',
        access: 'write',
        input: z.object({ changes: z.array(fileChangeSchema).min(1) }),
        request: ({ changes }) => {
          const paths = changedPaths(changes);
          return { title: `Change ${listOf(paths, 3)}`, paths, details: describeChanges(changes) };
        },
        run: ({ changes }, call) => this.applyChanges(changes, call),
      }),
      defineTool({
        name: 'shell',
        description:
          'Runs a command with sh in the project folder, with no terminal and no input. It fails unless the exit code is 0.',
        access: 'write',
        sandboxed: true,
        input: shellSchema,
        request: ({ command, outsideSandbox, reason = null }) =>
          outsideSandbox
            ? {
                title: `Run outside the sandbox: ${this.titleOf(command)}`,
                command,
                outsideSandbox,
                details: reason,
              }
            : { title: `Run ${this.titleOf(command)}`, command },
        run: (input, call) => this.shell(input, call),
      }),
    );
  }

  private async applyChanges(changes: FileChange[], call: ToolCall): Promise<ToolOutcome> {
    const paths = changedPaths(changes);
    const { number } = await this.changes.apply({ sessionId: sessionIdOf(call), changes });
    return success(`Changed ${listOf(paths, 20)}. This is checkpoint ${number}.`);
  }

  private async shell(
    { command, timeoutSeconds, background, outsideSandbox }: z.output<typeof shellSchema>,
    call: ToolCall,
  ): Promise<ToolOutcome> {
    const sessionId = sessionIdOf(call);
    const setup = await this.setup.ready(sessionId, call.signal);
    const session = await this.sessions.get(sessionId);
    requireOpen(session);
    // The command runs without holding the workspace, so that steps can overlap.
    await this.workspaces.upToDate(session);
    const project = await this.projects.get(call.scope.projectId);
    const sandbox = outsideSandbox
      ? undefined
      : await this.sandbox.for({ project, directory: call.directory, sessionId, home: 'shell' });
    const options = {
      command,
      cwd: call.directory,
      redactor: this.redaction.redactor,
      hiddenVariables: this.config.hiddenVariables,
      outputLimitBytes: this.config.limits.outputBytes,
    };
    if (background)
      return this.background.start(call, {
        ...options,
        sandbox: sandbox?.with({ serves: true, keptHome: null }),
      });
    let output = '';
    const result = await runCommand({
      ...options,
      sandbox,
      signal: call.signal,
      // The signal carries a step's time limit.
      timeoutMs: (timeoutSeconds ?? (call.turnId ? TURN_TIMEOUT_SECONDS : Infinity)) * 1000,
      onOutput: (_stream, text) => {
        output += text;
        call.onOutput?.(text);
      },
    });
    if (call.writes?.length !== 0) {
      const paths = call.writes ? await this.fromRoot(call, call.writes) : undefined;
      const shown = await this.encrypted.quotable(sessionId, command);
      await this.checkpoints.take(sessionId, { description: `Ran ${this.titleOf(shown)}`, paths });
    }
    if (succeeded(result)) return success(output);
    const ending =
      result.error ?? (result.exitCode === null ? 'It was stopped.' : `Exit code ${result.exitCode}.`);
    const hint =
      setup && setup.status !== 'PASSED' && "The workspace's setup did not pass, which may be the cause.";
    const remedy =
      result.outcome === 'timed_out' &&
      call.turnId &&
      'Set timeoutSeconds, or background for a command that does not end.';
    return failure([output.trimEnd(), ending, remedy, hint].filter(Boolean).join('\n'));
  }

  private async fromRoot({ scope }: ToolCall, globs: readonly string[]): Promise<string[]> {
    const { subdirectory } = await this.projects.get(scope.projectId);
    return globs.map((glob) => posix.join(subdirectory, glob));
  }

  /** Redacted before it is cut, because half a secret is not recognised. */
  private titleOf(command: string): string {
    return titleOf(this.redaction.text(command));
  }
}
