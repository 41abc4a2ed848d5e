import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, writeIfChanged } from './files.ts';
import { build } from './steps.ts';

await build(['server']);
const bundle = pathToFileURL(path.join(ROOT, 'dist/server/main.mjs')).href;
const { printSchema } = (await import(bundle)) as { printSchema: () => Promise<string> };
writeIfChanged(path.join(ROOT, 'libs/api/schema.graphql'), await printSchema());
