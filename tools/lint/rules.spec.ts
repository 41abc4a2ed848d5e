import path from 'node:path';
import { createFixture } from '../testing/fixture';

const PROJECTS = ['apps/cli', 'apps/server', 'apps/web', 'libs/core', 'libs/workspace'];

/** A file, its text, and the rules that it breaks. */
const CASES: [string, string, string[]][] = [
  ['libs/core/src/index.ts', 'export const one = 1;', []],
  ['libs/core/src/node.ts', "export * from 'node:fs';", ['no-restricted-imports']],
  ['libs/core/src/framework.ts', "export * from 'rxjs';", ['no-restricted-imports']],
  ['libs/core/src/untyped.spec.ts', "import 'node:fs'; export const f = (x: any) => x;", []],
  ['libs/workspace/src/index.ts', "export * from '@countersign/core';", []],
  ['libs/workspace/src/floating.ts', 'Promise.resolve();', ['@typescript-eslint/no-floating-promises']],
  ['apps/cli/src/orm.ts', "import 'typeorm';", ['no-restricted-imports']],
  ['apps/server/src/orm.ts', "import 'typeorm';", []],
  ['apps/web/src/layer.ts', "export * from '@countersign/core';", ['@nx/enforce-module-boundaries']],
  ['apps/web/src/app/image.html', '<img src="a.png" />', ['@angular-eslint/template/alt-text']],
];

it('reports each broken rule, and nothing else', async () => {
  const fixture = createFixture(
    [
      ...['package.json', 'nx.json', 'tsconfig.base.json', 'eslint.config.mjs'],
      ...PROJECTS.flatMap((project) => [`${project}/project.json`, `${project}/tsconfig.json`]),
    ],
    Object.fromEntries(CASES.map(([file, text]) => [file, text])),
  );
  try {
    // The boundary rule reads the project graph that Nx leaves behind.
    expect(await fixture.node('node_modules/.bin/nx', 'show', 'projects')).toMatchObject({ code: 0 });
    const { stdout } = await fixture.node('node_modules/.bin/eslint', '--format', 'json', 'apps', 'libs');
    const reported = JSON.parse(stdout).map(({ filePath, messages }) => [
      path.relative(fixture.root, filePath),
      messages.map((message) => message.ruleId ?? message.message),
    ]);
    expect(Object.fromEntries(reported)).toEqual(
      Object.fromEntries(CASES.map(([file, , rules]) => [file, rules])),
    );
  } finally {
    fixture.remove();
  }
}, 300_000);
