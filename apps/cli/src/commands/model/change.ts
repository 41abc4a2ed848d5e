import { listOf } from '@countersign/core';
import {
  argument,
  connect,
  defineCommand,
  flag,
  remainingArguments,
  requireConfirmation,
  table,
  textOption,
  type CommandEntry,
} from '../../kit';
import {
  EditAgentDocument,
  EditModelDocument,
  RemoveAgentDocument,
  SettingsVersionDocument,
} from './model.generated';

const nameArgument = argument('name', 'its name in config.yml');

export const editModel = defineCommand({
  name: 'edit',
  summary: 'Change a model, and keep its other settings',
  details: 'An empty value removes that setting.',
  examples: ['model edit local --model qwen3', 'model edit hosted --key-variable WORK_API_KEY'],
  parameters: {
    name: nameArgument,
    provider: textOption('--provider <name>', 'anthropic, openai, google or openai-compatible'),
    model: textOption('--model <name>', "the provider's name for it"),
    baseUrl: textOption('--base-url <url>', 'where its API is served'),
    apiKeyEnv: textOption('--key-variable <name>', 'the environment variable that holds its key'),
  },
  async run(input, output) {
    const { editModel: settings } = await (await connect(output)).request(EditModelDocument, { input });
    return {
      value: settings.models.find(({ name }) => name === input.name),
      lines: [`Saved ${input.name}. Try it with: countersign model test ${input.name}`],
    };
  },
});

export const editAgent = defineCommand({
  name: 'edit',
  summary: 'Give an agent another command, and keep its other settings',
  examples: ['agent edit script -- ./agent.sh --quiet'],
  parameters: {
    name: nameArgument,
    command: remainingArguments('command', 'the program, then its arguments'),
  },
  async run({ name, command }, output) {
    const client = await connect(output);
    const { agents, version } = (await client.request(SettingsVersionDocument, {})).settings;
    const kind = agents.find((agent) => agent.name === name)?.kind ?? 'COMMAND';
    const { editAgent: settings } = await client.request(EditAgentDocument, {
      input: { name, version, kind, command },
    });
    return {
      value: settings.agents.find((agent) => agent.name === name),
      lines: [`Saved ${name}. Try it with: countersign model test ${name}`],
    };
  },
});

export function removeCommand(group: 'model' | 'agent'): CommandEntry {
  return defineCommand({
    name: 'remove',
    summary: `Remove ${group === 'model' ? 'a model' : 'an agent'} from config.yml, and from the roles that name it`,
    examples: [`${group} remove spare`],
    parameters: { name: nameArgument, yes: flag('-y, --yes', 'do not ask first') },
    async run({ name, yes }, output) {
      const client = await connect(output);
      const { version, roles: before } = (await client.request(SettingsVersionDocument, {})).settings;
      const filled = before.filter(({ resolvesTo }) => resolvesTo[0] === name).map((role) => role.name);
      const warning = filled.length > 0 ? ` It fills ${listOf(filled, 10)}.` : '';
      if (!yes) await requireConfirmation(output, `Remove ${name}?${warning}`);

      const { roles } = (await client.request(RemoveAgentDocument, { input: { name, version } })).removeAgent;
      const changed = roles
        .filter((role) => filled.includes(role.name))
        .map((role) => [role.name, role.resolvesTo.join(', then ') || 'nothing']);
      return {
        value: { name, roles },
        lines: [`Removed ${name}.`, ...(changed.length > 0 ? table(['role', 'now filled by'], changed) : [])],
      };
    },
  });
}
