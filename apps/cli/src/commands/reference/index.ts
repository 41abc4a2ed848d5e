import { FILE_KINDS, fileSchema } from '@countersign/core';
import {
  choiceArgument,
  columns,
  defineCommand,
  everyCommand,
  optionalChoiceArgument,
  table,
} from '../../kit';
import { bashCompletion } from './completion/bash';
import { fishCompletion } from './completion/fish';
import { placesOf } from './completion/places';
import { zshCompletion } from './completion/zsh';

const SHELLS = { bash: bashCompletion, zsh: zshCompletion, fish: fishCompletion };

export const commandsCommand = defineCommand({
  name: 'commands',
  summary: 'List every command; with --json, also its arguments, flags and examples',
  examples: ['commands', 'commands --json'],
  parameters: { commands: everyCommand },
  run({ commands }) {
    const rows = commands.filter(({ path }) => path !== '').map(({ path, summary }) => [path, summary]);
    return Promise.resolve({ value: commands, lines: columns(rows) });
  },
});

export const completionCommand = defineCommand({
  name: 'completion',
  summary: 'Print the script that completes commands and flags in your shell',
  details: 'For bash or zsh, save it, and source that file in ~/.bashrc, or in ~/.zshrc after compinit.',
  examples: [
    'completion bash > ~/.countersign.bash',
    'completion fish > ~/.config/fish/completions/countersign.fish',
  ],
  parameters: {
    shell: choiceArgument('shell', 'the shell that you use', ['bash', 'zsh', 'fish']),
    commands: everyCommand,
  },
  run({ shell, commands }) {
    const script = SHELLS[shell](placesOf(commands));
    return Promise.resolve({ value: { shell, script }, lines: [script] });
  },
});

export const schemaCommand = defineCommand({
  name: 'schema',
  summary: 'Print the JSON Schema of a file that you type, or list them',
  details: 'An editor can use it to complete and check the file.',
  examples: ['schema', 'schema countersign > countersign.schema.json'],
  parameters: { name: optionalChoiceArgument('name', 'the kind of file', FILE_KINDS) },
  run({ name }) {
    if (name) {
      const schema = fileSchema(name);
      return Promise.resolve({ value: schema, lines: [JSON.stringify(schema, null, 2)] });
    }
    const all = FILE_KINDS.map((kind) => ({ name: kind, schema: fileSchema(kind) }));
    const rows = all.map((each) => [each.name, each.schema.title]);
    return Promise.resolve({ value: all, lines: table(['name', 'describes'], rows) });
  },
});
