import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { buildSchema, findBreakingChanges } from 'graphql';
import { COMMANDS } from './commands';
import { describeCommands } from './kit/command-tree';
import { createProgram } from './program';
import { type Command, findBreakingCommands } from './testing/breaking-changes';

const ROOT = path.resolve(__dirname, '../../..');
const RELEASES = readdirSync(path.join(ROOT, 'baselines/commands')).map((file) =>
  path.basename(file, '.json'),
);
const read = (file: string): string => readFileSync(path.join(ROOT, file), 'utf8');
const presentCommands = (): Command[] =>
  describeCommands(createProgram('0.0.0', COMMANDS, () => Promise.resolve()));

describe.each(RELEASES)('against the baselines of %s', (version) => {
  it('the API breaks nothing', () => {
    const [before, now] = [`baselines/schemas/${version}.graphql`, 'libs/api/schema.graphql'].map((file) =>
      buildSchema(read(file)),
    );
    expect(findBreakingChanges(before, now).map(({ description }) => description)).toEqual([]);
  });

  it('the command line breaks nothing', () => {
    expect(
      findBreakingCommands(JSON.parse(read(`baselines/commands/${version}.json`)), presentCommands()),
    ).toEqual([]);
  });
});

describe('findBreakingCommands', () => {
  const flag = { long: '--mode', short: '-m', value: 'mode', required: false, choices: ['a', 'b'] };
  const argument = { name: 'id', required: false, variadic: false, choices: null };
  const command = { path: 'go', arguments: [argument], flags: [flag] };

  it.each<[string, Partial<Command>]>([
    ['it was removed', { path: 'start' }],
    ['--mode was removed', { flags: [] }],
    ['-m no longer stands for --mode', { flags: [{ ...flag, short: null }] }],
    ['--mode no longer takes a value', { flags: [{ ...flag, value: null }] }],
    ['--mode no longer takes b', { flags: [{ ...flag, choices: ['a'] }] }],
    ['--why has become required', { flags: [flag, { ...flag, long: '--why', required: true }] }],
    ['<id> was removed', { arguments: [] }],
    ['<id> has become required', { arguments: [{ ...argument, required: true }] }],
    ['<id> has moved', { arguments: [{ ...argument, name: 'file' }, argument] }],
    ['<id> no longer takes any value', { arguments: [{ ...argument, choices: ['a'] }] }],
  ])('finds that %s', (fault, change) => {
    expect(findBreakingCommands([command], [{ ...command, ...change }])).toEqual([
      `countersign go: ${fault}.`,
    ]);
  });

  it('lets additions pass', () => {
    const grown = {
      ...command,
      arguments: [argument, { ...argument, name: 'file' }],
      flags: [
        { ...flag, choices: ['a', 'b', 'c'] },
        { ...flag, long: '--why' },
      ],
    };
    expect(findBreakingCommands([command], [grown, { ...command, path: 'stop' }])).toEqual([]);
  });
});
