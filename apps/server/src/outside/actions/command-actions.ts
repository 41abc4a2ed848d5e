import {
  argumentVariables,
  CountersignError,
  textParameter,
  type ActionArguments,
  type ProjectConfig,
} from '@countersign/core';
import { CheckCheckouts, runCommand, succeeded, type CommandOptions } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { preparationFor, RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { snapshotOf } from '../../change/checkpoints/checkpoints.service';
import { ServerConfig } from '../../platform/server-config';
import type { Action, Performance } from './action';

async function runOrFail(options: CommandOptions, advice = ''): Promise<void> {
  const result = await runCommand(options);
  if (succeeded(result)) return;
  const ending = result.exitCode === null ? 'It was stopped.' : `It exited with ${result.exitCode}.`;
  throw new CountersignError('UNAVAILABLE', `${result.error ?? ending} ${advice}`.trim());
}

/** Actions that are a shell command. They see the approved tree, and nothing else of the workspace. */
@Injectable()
export class CommandActions {
  private readonly checkoutsByProject = new Map<string, CheckCheckouts>();

  constructor(
    private readonly config: ServerConfig,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly sandbox: SandboxService,
  ) {}

  registered({ command, ...definition }: ProjectConfig['actions'][number]): Action {
    return {
      ...definition,
      description: `Runs: ${command}`,
      command: () => command,
      perform: (performance) => this.run(performance, command, argumentVariables(performance.values)),
    };
  }

  unregistered(): Action {
    const command = (values: ActionArguments): string => values['command'] ?? '';
    return {
      name: 'run_command',
      description: 'Runs a command that is not registered, once a person has approved its exact text.',
      parameters: [textParameter('command')],
      approval: 'always',
      command,
      perform: (performance) => this.run(performance, command(performance.values), {}),
    };
  }

  private async run(
    { project, session, controls }: Performance,
    command: string,
    env: Record<string, string>,
  ): Promise<void> {
    // Setup is not what was approved, so it stays in the sandbox.
    const rules = await this.rules.inForce(project, session);
    const confined = await this.sandbox.for({
      project,
      directory: this.directoryOf(project),
      rules,
      tree: session.tree,
    });
    // The command runs outside, where a virtualenv that was made at another path would not work.
    const sandbox = confined.with({ checkoutAt: 'own' });
    const request = {
      checkpoint: snapshotOf(session),
      baseCommit: session.baseCommit,
      preparation: preparationFor(project, rules),
      controls: { ...controls, sandbox },
    };
    const checkouts = await this.checkoutsOf(project);
    await checkouts.use(request, (cwd) => runOrFail({ ...controls, command, cwd, env }));
  }

  async checkoutsOf(project: ProjectEntity): Promise<CheckCheckouts> {
    const store = await this.stores.of(project);
    const maxNewFileBytes = this.config.limits.newFileBytes;
    const checkouts =
      this.checkoutsByProject.get(project.id) ??
      new CheckCheckouts({ store, directory: this.directoryOf(project), maxNewFileBytes });
    this.checkoutsByProject.set(project.id, checkouts);
    return checkouts;
  }

  private directoryOf({ id }: ProjectEntity): string {
    return this.config.dataFolder.path('action-checkouts', id);
  }
}
