import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse, print, separateOperations } from 'graphql';
import { ROOT } from '../build/files.ts';

/** The query that the Action Center sends under this name. */
export function pageQuery(name: string): string {
  const files = globSync(path.join(ROOT, 'apps/web/src/**/*.graphql'));
  const all = parse(files.map((file) => readFileSync(file, 'utf8')).join('\n'));
  const operation = separateOperations(all)[name];
  if (!operation) throw new Error(`The Action Center has no query named ${name}.`);
  return print(operation);
}
