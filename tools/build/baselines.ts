// Records the API and the command line as they are now, as what later versions must stay compatible with.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse, print, visit } from 'graphql';
import { askCommand } from './built-command.ts';
import { ROOT, writeIfChanged } from './files.ts';

/** Wording may change freely, so it is left out. */
const PROSE = ['description', 'summary', 'examples', 'subcommands'];

const { version } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8')) as { version: string };

const schema = visit(parse(readFileSync(path.join(ROOT, 'libs/api/schema.graphql'), 'utf8')), {
  StringValue: (_, key) => (key === 'description' ? null : undefined),
});
writeIfChanged(path.join(ROOT, `baselines/schemas/${version}.graphql`), `${print(schema)}\n`);

// One command a line, so that a diff names the commands that changed.
const commands = ((await askCommand('commands')) as object[]).map((command) =>
  JSON.stringify(command, (key, value: unknown) => (PROSE.includes(key) ? undefined : value)),
);
writeIfChanged(path.join(ROOT, `baselines/commands/${version}.json`), `[\n${commands.join(',\n')}\n]\n`);
