import { CountersignError, HOW_TO_ADD_AN_AGENT } from '@countersign/core';
import {
  type Client,
  connect,
  defineCommand,
  defineGroup,
  EXIT,
  flag,
  MARKS,
  optionalArgument,
  table,
} from '../../kit';
import { editModel, removeCommand } from './change';
import { ModelsAndRolesDocument, type ModelsAndRolesQuery, TestConnectionDocument } from './model.generated';

const NONE = `No model or agent is set up. ${HOW_TO_ADD_AN_AGENT}`;

async function readSettings(client: Client): Promise<Omit<ModelsAndRolesQuery['settings'], 'problem'>> {
  const { problem, ...settings } = (await client.request(ModelsAndRolesDocument, {})).settings;
  if (problem !== null) throw new CountersignError('BAD_INPUT', problem);
  return settings;
}

const list = defineCommand({
  name: 'list',
  summary: 'List the models and agents, and what fills each role',
  examples: ['model list'],
  parameters: {},
  async run(_, output) {
    const settings = await readSettings(await connect(output));
    const rows = [
      ...settings.models.map(({ name, provider, model, keyVariable, keyMissing }) => [
        name,
        provider,
        keyMissing ? `${model} (${keyVariable ?? 'its key'} is not set)` : model,
      ]),
      ...settings.agents.map(({ name, kind, command }) => [name, kind.toLowerCase(), command.join(' ')]),
    ];
    if (rows.length === 0) return { value: settings, lines: NONE.split('\n') };
    const roles = settings.roles.map(({ name, resolvesTo }) => [
      name,
      resolvesTo.join(', then ') || 'nothing',
    ]);
    return {
      value: settings,
      lines: [...table(['name', 'kind', 'runs'], rows), '', ...table(['role', 'filled by'], roles)],
    };
  },
});

const test = defineCommand({
  name: 'test',
  summary: 'Try a model or an agent, or all of them',
  details:
    'With --full, it gets a small real task in each role, in a throw-away repository. That takes minutes, and costs what its calls cost.',
  examples: ['model test', 'model test local', 'model test --full local'],
  parameters: {
    only: optionalArgument('name', 'its name in config.yml'),
    full: flag('--full', 'give it a real task in each role, and report the time and the cost'),
  },
  async run({ only, full }, output) {
    if (full && !only)
      throw new CountersignError(
        'BAD_INPUT',
        'Name the model or agent to try: countersign model test --full NAME',
      );
    if (full && only) return (await import('./trial')).runTrial(only, output);
    const client = await connect(output);
    const { models, agents } = await readSettings(client);
    const names = only ? [only] : [...models, ...agents].map(({ name }) => name);
    if (names.length === 0) throw new CountersignError('BAD_INPUT', NONE);
    const results = await Promise.all(
      names.map(async (name) => ({
        name,
        ...(await client.request(TestConnectionDocument, { name })).testConnection,
      })),
    );
    return {
      value: results,
      lines: results.map(({ name, ok, message }) => [ok ? MARKS.good : MARKS.bad, ` ${name}: ${message}`]),
      exitCode: results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed,
    };
  },
});

export const modelCommands = defineGroup('model', 'List, try, edit and remove models', [
  list,
  test,
  editModel,
  removeCommand('model'),
]);
