import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { askCommand } from './built-command.ts';
import { ROOT, writeIfChanged } from './files.ts';
import { build } from './steps.ts';

await build(['server']);
const bundle = pathToFileURL(path.join(ROOT, 'dist/server/main.mjs')).href;
const { printSchema } = (await import(bundle)) as { printSchema: () => Promise<string> };
writeIfChanged(path.join(ROOT, 'libs/api/schema.graphql'), await printSchema());

for (const { name, schema } of (await askCommand('schema')) as { name: string; schema: object }[]) {
  writeIfChanged(path.join(ROOT, `schemas/${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
