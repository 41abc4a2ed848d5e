import { CountersignError, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { requireReadable, RulesService } from '../../base/projects/rules.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import type { Action } from './action';
import { CommandActions } from './command-actions';

@Injectable()
export class ActionRegistry {
  private readonly builtIn: Action[] = [];

  constructor(
    private readonly rules: RulesService,
    private readonly commands: CommandActions,
  ) {}

  /** Call it in `onModuleInit`. */
  add(...actions: Action[]): void {
    this.builtIn.push(...actions);
  }

  /** A project cannot redefine a built-in action. */
  async list(project: ProjectEntity, session?: SessionEntity): Promise<Action[]> {
    const { config } = requireReadable(await this.rules.inForce(project, session));
    const builtIn = [...this.builtIn, this.commands.unregistered()];
    const own = config.actions.filter(({ name }) => !builtIn.some((action) => action.name === name));
    return [...own.map((definition) => this.commands.registered(definition)), ...builtIn];
  }

  async get(project: ProjectEntity, session: SessionEntity, name: string): Promise<Action> {
    const actions = await this.list(project, session);
    const action = actions.find((one) => one.name === name);
    if (action) return action;
    const known = actions.map((one) => one.name).join(', ');
    throw new CountersignError(
      'NOT_FOUND',
      `No action is named "${truncate(name, 60)}". Use one of: ${known}. With run_command, a person approves any exact command.`,
    );
  }
}
