import path from 'node:path';
import { type CommandOptions, probePort, type RunControls } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { RulesService, wayToRules } from '../../base/projects/rules.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { SessionsService } from '../../base/sessions/sessions.service';
import { WorkspaceSetupService } from '../../change/validations/workspace-setup.service';
import { ServerConfig } from '../../platform/server-config';

export const LOOPBACK = '127.0.0.1';

/** Where and how a service's command runs: in the session's workspace, in the sandbox. */
@Injectable()
export class ServiceCommands {
  constructor(
    private readonly config: ServerConfig,
    private readonly secrets: ProjectSecrets,
    private readonly sessions: SessionsService,
    private readonly rules: RulesService,
    private readonly sandbox: SandboxService,
    private readonly setup: WorkspaceSetupService,
  ) {}

  /** The same port each time keeps an open preview working, unless something else has taken it. */
  async portFor(sessionId: string, name: string): Promise<number> {
    const usual = await this.sandbox.portOf(sessionId, name);
    return probePort(LOOPBACK, usual).catch(() => probePort(LOOPBACK, 0));
  }

  async prepare(
    project: ProjectEntity,
    sessionId: string,
    { command, port, onOutput }: { command: string; port: number; onOutput: RunControls['onOutput'] },
  ): Promise<CommandOptions> {
    const directory = await this.setup.open(sessionId);
    const session = await this.sessions.get(sessionId);
    const rules = await this.rules.inForce(project, session);
    const sandbox = await this.sandbox.for({ project, directory, sessionId, rules, home: 'shell' });
    await this.sandbox.requireInputs(project, rules, session.tree, sandbox);
    return {
      onOutput,
      // It runs for long, and would keep the session's HOME from every other command.
      sandbox: sandbox.with({ serves: port, keptHome: null, isNeverRoot: true }),
      timeoutMs: Infinity,
      outputLimitBytes: Number.MAX_SAFE_INTEGER,
      redactor: await this.secrets.redactorOf(project, [rules], session),
      hiddenVariables: this.config.hiddenVariables,
      command,
      cwd: path.join(directory, wayToRules(project, rules)),
      env: { PORT: String(port), HOST: LOOPBACK },
    };
  }
}
