import { parse } from 'shell-quote';
import { COMMANDS } from './commands';
import { describeCommands } from './kit/command-tree';
import { createProgram, withCommandFirst } from './program';

const commands = describeCommands(createProgram('0.0.0', COMMANDS, () => Promise.resolve()));

describe('every command', () => {
  it('has an example of its own', () => {
    const lacking = commands.filter(({ path, examples }) => !examples.some((one) => one.startsWith(path)));
    expect(lacking.map(({ path }) => path)).toEqual([]);
  });

  it('accepts its examples', async () => {
    const refused: string[] = [];
    for (const example of new Set(commands.flatMap(({ examples }) => examples))) {
      const tokens = parse(example, (name) => `$${name}`);
      const end = tokens.findIndex((token) => typeof token !== 'string' && token.op !== 'glob');
      const words = tokens.slice(0, end === -1 ? undefined : end).map((token) => token.pattern ?? token);
      await createProgram('0.0.0', COMMANDS, () => Promise.resolve())
        .parseAsync(withCommandFirst(words), { from: 'user' })
        .catch((error: Error) => refused.push(`${example}: ${error.message}`));
    }
    expect(refused).toEqual([]);
  });

  it('spells a flag as the others do', () => {
    const forms = commands.flatMap(({ flags }) =>
      flags.map(({ long, short, value }) => ({
        long,
        form: `${short ?? ''} ${long} ${value ? 'VALUE' : ''}`,
      })),
    );
    const differing = [...Map.groupBy(forms, ({ long }) => long).values()]
      .map((uses) => [...new Set(uses.map(({ form }) => form))])
      .filter((spellings) => spellings.length > 1);
    expect(differing).toEqual([]);
  });

  it('uses list, show, add and edit, and none of their synonyms', () => {
    const synonym = / (ls|get|view|info|describe|new|update|modify)$/;
    expect(commands.map(({ path }) => path).filter((path) => synonym.test(path))).toEqual([]);
  });
});
