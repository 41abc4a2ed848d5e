import { CountersignError } from '@countersign/core';
import { hidingCopiedSecrets, type CommandOptions, type RunControls } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { preparationFor, RulesService } from '../../base/projects/rules.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { WorkspaceSetupService } from '../../change/validations/workspace-setup.service';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';

/** Where and how a service's command runs: in the session's workspace, in the sandbox. */
@Injectable()
export class ServiceCommands {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly rules: RulesService,
    private readonly sandbox: SandboxService,
    private readonly setup: WorkspaceSetupService,
  ) {}

  async prepare(
    project: ProjectEntity,
    sessionId: string,
    { command, port, onOutput }: { command: string; port: number; onOutput: RunControls['onOutput'] },
  ): Promise<CommandOptions> {
    const cwd = await this.setup.open(sessionId);
    const rules = await this.rules.inForce(project);
    const sandbox = await this.sandbox.for({ project, directory: cwd, sessionId });
    if (sandbox && rules.config.network === 'deny') {
      throw new CountersignError(
        'CONFLICT',
        'With "network: deny" nothing could reach the service. Allow the network in countersign.yml to use it.',
      );
    }
    const controls = {
      onOutput,
      sandbox,
      timeoutMs: Infinity,
      outputLimitBytes: Number.MAX_SAFE_INTEGER,
      redactor: this.redaction.redactor,
      hiddenVariables: this.config.hiddenVariables,
    };
    return {
      ...(await hidingCopiedSecrets(controls, preparationFor(project, rules))),
      command,
      cwd,
      env: { PORT: String(port), HOST: '127.0.0.1' },
    };
  }
}
