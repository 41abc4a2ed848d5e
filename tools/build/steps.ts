import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { capture, report, SetupError } from '../bootstrap/system.js';
import { ROOT } from './files.ts';
import { runIfOutdated, sourcesIn, type Step } from './incremental.ts';

// Compilers are imported only by a step that runs, so that finding everything current takes no time.

const SCHEMA = 'libs/api/schema.graphql';
const NODE_LIBRARIES = [
  ...readdirSync(path.join(ROOT, 'libs')).map((name) => `libs/${name}/src`),
  'tools/bootstrap',
];

const schemaTypes: Step = {
  name: 'schema-types',
  inputs: [SCHEMA],
  outputs: ['libs/api/src/schema.generated.ts'],
  run: async () => (await import('./codegen.ts')).generateSchemaTypes(),
};

function documents(app: string): Step {
  const operations = sourcesIn(`apps/${app}/src`).filter((file) => file.endsWith('.graphql'));
  return {
    name: `${app}-documents`,
    inputs: [SCHEMA, ...operations],
    outputs: operations.map((file) => file.replace(/\.graphql$/, '.generated.ts')),
    run: async () => (await import('./codegen.ts')).generateDocuments(app),
  };
}

function nodeBundle(app: 'server' | 'cli', inputs: string[]): Step {
  return {
    name: app,
    inputs: [`apps/${app}/src`, ...NODE_LIBRARIES, ...inputs],
    outputs: [`dist/${app}/main.mjs`],
    run: async () => {
      report(`Building the ${app === 'cli' ? 'command' : app}…`);
      if (app === 'cli') await (await import('./bundle-command.ts')).bundleCommand();
      else await (await import('./bundle-server.ts')).bundleServer();
    },
  };
}

const GRAMMARS = ['', '-javascript', '-typescript', '-tsx', '-python', '-go', '-rust', '-java'].map(
  (language) => `tree-sitter${language}.wasm`,
);

/** The parser reads these at run time, and the packed product has no node_modules. */
const grammars: Step = {
  name: 'grammars',
  inputs: [],
  outputs: GRAMMARS.map((file) => `dist/server/grammars/${file}`),
  run: async () => {
    for (const file of GRAMMARS) {
      const source = path.join(ROOT, 'node_modules/@vscode/tree-sitter-wasm/wasm', file);
      await cp(source, path.join(ROOT, 'dist/server/grammars', file));
    }
  },
};

const webBundle: Step = {
  name: 'web',
  inputs: ['apps/web', 'angular.json', 'libs/api'],
  outputs: ['dist/web/index.html'],
  run: async () => {
    report('Building the Action Center…');
    const angular = path.join(ROOT, 'node_modules/@angular/cli/bin/ng.js');
    await capture(process.execPath, [angular, 'build', 'web'], {
      cwd: ROOT,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    compressScriptsAndStyles(path.join(ROOT, 'dist/web'));
  },
};

/** The server sends these in place of the originals. Browsers accept Brotli only over HTTPS. */
function compressScriptsAndStyles(folder: string): void {
  for (const name of readdirSync(folder).filter((file) => /\.(js|css)$/.test(file))) {
    const file = path.join(folder, name);
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
  }
}

/** What can be asked for by name, each with its steps in order. */
const TARGETS = new Map<string, Step[]>([
  ['server', [grammars, nodeBundle('server', [])]],
  ['cli', [documents('cli'), nodeBundle('cli', [SCHEMA])]],
  ['web', [schemaTypes, documents('web'), webBundle]],
  ['codegen', [schemaTypes, documents('cli'), documents('web')]],
]);

/** Brings the named targets up to date, or with no name, all of them. */
export async function build(names: string[] = []): Promise<void> {
  const known = [...TARGETS.keys()];
  const steps = (names.length > 0 ? names : known).flatMap((name) => {
    const target = TARGETS.get(name);
    if (!target) throw new SetupError(`There is no target "${name}". Choose from: ${known.join(', ')}.`);
    return target;
  });
  const failures: string[] = [];
  // One app's mistake must not leave the others without their types or bundles.
  for (const step of new Map(steps.map((each) => [each.name, each])).values()) {
    await runIfOutdated(step).catch((error: unknown) => {
      failures.push(`${step.name}: ${error instanceof Error ? error.message : String(error)}`);
    });
  }
  if (failures.length > 0) throw new SetupError(`The build failed.\n${failures.join('\n')}`);
}
