import { argument, connect, defineCommand, defineGroup, table } from '../../kit';
import { editAgent, removeCommand } from '../model/change';
import { AddAgentPresetDocument, AgentPresetsDocument, type AgentPresetsQuery } from './agent.generated';

type Preset = AgentPresetsQuery['agentPresets'][number];

function stateAndNextStep({ name, installed, configured, install, signIn }: Preset): string[] {
  if (!installed) return [configured ? 'added, not installed' : 'not installed', install];
  return configured ? ['added', `To sign in: ${signIn}`] : ['installed', `countersign agent add ${name}`];
}

const list = defineCommand({
  name: 'list',
  summary: 'List the coding agents that Countersign knows, and which are installed',
  examples: ['agent list'],
  parameters: {},
  async run(_, output) {
    const { agentPresets } = await (await connect(output)).request(AgentPresetsDocument, {});
    const rows = agentPresets.map((preset) => [preset.name, ...stateAndNextStep(preset)]);
    return { value: agentPresets, lines: table(['agent', 'state', 'next'], rows) };
  },
});

const add = defineCommand({
  name: 'add',
  summary: 'Add one of them to config.yml',
  examples: ['agent add gemini'],
  parameters: { name: argument('name', 'as in: countersign agent list') },
  async run({ name }, output) {
    const client = await connect(output);
    const { addAgentPreset } = await client.request(AddAgentPresetDocument, { name });
    const { agentPresets } = await client.request(AgentPresetsDocument, {});
    const preset = agentPresets.find((one) => one.name === name);
    const others = addAgentPreset.roles.filter(({ resolvesTo }) => resolvesTo[0] !== name);
    if (preset?.installed === false) output.warn(`It is not on PATH. Install it with: ${preset.install}`);
    return {
      value: preset,
      lines: [
        others.length === 0
          ? `Added ${name}. It fills every role.`
          : `Added ${name}. Give it a role on the Settings page, or in config.yml: roles: { developer: ${name} }`,
        `If it is not signed in yet: ${preset?.signIn ?? ''}`,
      ],
    };
  },
});

export const agentCommands = defineGroup('agent', 'Find, add, edit and remove coding agents', [
  list,
  add,
  editAgent,
  removeCommand('agent'),
]);
