import {
  candidatesFor,
  commandOf,
  keyVariableOf,
  ROLE_PURPOSES,
  ROLES,
  type Settings,
} from '@countersign/core';
import type { AgentSettingModel, ModelSettingModel, RoleSettingModel, SettingsModel } from './settings.model';
import type { SettingsFile } from './settings.service';

export function viewOf({ settings, ...file }: SettingsFile, path: string): SettingsModel {
  return { ...file, path, models: modelsOf(settings), agents: agentsOf(settings), roles: rolesOf(settings) };
}

function modelsOf({ models }: Settings): ModelSettingModel[] {
  return Object.entries(models).map(([name, settings]) => {
    const { provider, model, baseUrl = null, price = null } = settings;
    const keyVariable = keyVariableOf(settings);
    const keyMissing = keyVariable !== null && !process.env[keyVariable]?.trim();
    return { name, provider, model, baseUrl, keyVariable, keyMissing, price };
  });
}

function agentsOf({ agents }: Settings): AgentSettingModel[] {
  return Object.entries(agents).map(([name, agent]) => ({
    name,
    kind: agent.command ? 'COMMAND' : 'ACP',
    command: commandOf(agent),
  }));
}

function rolesOf(settings: Settings): RoleSettingModel[] {
  return ROLES.map((name) => {
    const choice = settings.roles[name];
    return {
      name,
      purpose: ROLE_PURPOSES[name],
      agent: typeof choice === 'string' ? choice : null,
      ...(typeof choice === 'object' ? choice : { prefer: [], exclude: [] }),
      resolvesTo: candidatesFor(settings, name),
    };
  });
}
