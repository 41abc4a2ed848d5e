import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { currentActor } from '../../platform/auth/actor';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { AgentPresetModel } from './agent-preset.model';
import { AgentsService } from './agents.service';
import { viewOf } from './settings-view';
import {
  AddAgentInput,
  AddModelInput,
  EditAgentInput,
  EditModelInput,
  RemoveAgentInput,
  SaveSettingsInput,
  SetRoleInput,
} from './settings.input';
import { ConnectionTestModel, SettingsModel } from './settings.model';
import { type SettingsFile, SettingsService } from './settings.service';

@Resolver(() => SettingsModel)
export class SettingsResolver {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly service: SettingsService,
    private readonly agents: AgentsService,
  ) {}

  @Query(() => SettingsModel, { description: 'config.yml as it is on disk now.' })
  async settings(): Promise<SettingsModel> {
    return this.show(await this.service.read());
  }

  @Mutation(() => SettingsModel, {
    description: 'Replaces config.yml. BAD_INPUT names the line at fault; STALE when the file has changed.',
  })
  @Needs('ADMIN')
  async saveSettings(@Input() input: SaveSettingsInput): Promise<SettingsModel> {
    return this.show(await this.service.save(input));
  }

  @Mutation(() => SettingsModel, { description: 'Adds a model to config.yml, and keeps its comments.' })
  @Needs('ADMIN')
  async addModel(@Input() input: AddModelInput): Promise<SettingsModel> {
    return this.show(await this.service.addModel(input));
  }

  @Mutation(() => SettingsModel, {
    description: 'Adds an outside agent to config.yml, and keeps its comments.',
  })
  @Needs('ADMIN')
  async addAgent(@Input() input: AddAgentInput): Promise<SettingsModel> {
    return this.show(await this.service.addAgent(input));
  }

  @Mutation(() => SettingsModel, {
    description: 'Changes a model, and keeps its other settings and comments.',
  })
  @Needs('ADMIN')
  async editModel(@Input() input: EditModelInput): Promise<SettingsModel> {
    return this.show(await this.service.editModel(input));
  }

  @Mutation(() => SettingsModel, { description: 'Changes an outside agent’s command.' })
  @Needs('ADMIN')
  async editAgent(@Input() input: EditAgentInput): Promise<SettingsModel> {
    return this.show(await this.service.editAgent(input));
  }

  @Mutation(() => SettingsModel, {
    description: 'Removes a model or an outside agent from config.yml, and from the roles that name it.',
  })
  @Needs('ADMIN')
  async removeAgent(@Input() input: RemoveAgentInput): Promise<SettingsModel> {
    return this.show(await this.service.removeAgent(input));
  }

  @Query(() => [AgentPresetModel], {
    description: 'The ACP agents that Countersign knows, installed or not.',
  })
  agentPresets(): Promise<AgentPresetModel[]> {
    return this.agents.presets();
  }

  @Mutation(() => SettingsModel, {
    description: 'Adds one of agentPresets to config.yml, under its own name.',
  })
  @Needs('ADMIN')
  async addAgentPreset(@Args('name', { type: () => String }) name: string): Promise<SettingsModel> {
    return this.show(await this.service.addAgentPreset(name));
  }

  @Mutation(() => SettingsModel, { description: 'Sets a role in config.yml, and keeps its comments.' })
  @Needs('ADMIN')
  async setRole(@Input() input: SetRoleInput): Promise<SettingsModel> {
    return this.show(await this.service.setRole(input));
  }

  @Mutation(() => ConnectionTestModel, {
    description: "Makes one small call to a model, or looks for an outside agent's program.",
  })
  @Needs('ADMIN')
  testConnection(@Args('name', { type: () => String }) name: string): Promise<ConnectionTestModel> {
    return this.agents.testConnection(name);
  }

  private show(file: SettingsFile): SettingsModel {
    // Redaction cannot know every secret in it, such as one in a webhook's address.
    const shown = currentActor().role === 'ADMIN' ? file : { ...file, text: '' };
    return this.redaction.json(viewOf(shown, this.config.dataFolder.path('config.yml')));
  }
}
