import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSchema } from 'graphql';
import { ROOT } from '../harness';

const committed = readFileSync(path.join(ROOT, 'libs/api/schema.graphql'), 'utf8');

it('has committed the schema that the server serves (else run `npm run schema`)', () => {
  const bundle = JSON.stringify(pathToFileURL(path.join(ROOT, 'dist/server/main.mjs')).href);
  const script = `process.stdout.write(await (await import(${bundle})).printSchema())`;
  expect(committed).toBe(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
  );
});

it('describes every type and field', () => {
  const types = Object.values(buildSchema(committed).getTypeMap()).filter(
    ({ name }) => !name.startsWith('__'),
  );
  const undescribed = types.flatMap((type) => [
    ...(type.description ? [] : [type.name]),
    ...Object.values(type.getFields?.() ?? type.getValues?.() ?? {})
      .filter((member) => !member.description)
      .map((member) => `${type.name}.${member.name}`),
  ]);
  expect(undescribed).toEqual([]);
});
