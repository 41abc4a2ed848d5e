import { mkdirSync, mkdtempSync } from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '../../../..');

export type Environment = Record<string, string | undefined>;

/** What the global setup hands to the tests. */
export function runVariable(name: 'E2E_FOLDER' | 'E2E_DATABASE_URL'): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run the tests with a configuration from apps/e2e.`);
  return value;
}

/** An empty folder that is deleted when the test run ends. Sandboxed commands can signal through it. */
export function createFolder(name = 'folder'): string {
  mkdirSync(sharedFolder(), { recursive: true });
  return mkdtempSync(path.join(sharedFolder(), `${name}-`));
}

/** The same, for what is the user's own, and so out of a sandbox's sight. */
export function createPrivateFolder(name: string): string {
  return mkdtempSync(path.join(runVariable('E2E_FOLDER'), `${name}-`));
}

/** Lets fixtures' checks and agents read this clone, and write what `createFolder` makes. */
export function fixtureGrants(): Environment {
  const readable = [ROOT, path.join(ROOT, 'node_modules')].join(path.delimiter);
  return { COUNTERSIGN_SANDBOX_READABLE: readable, COUNTERSIGN_SANDBOX_WRITABLE: sharedFolder() };
}

function sharedFolder(): string {
  return path.join(runVariable('E2E_FOLDER'), 'shared');
}

/** Nothing of the developer's own reaches the product: no keys, no git configuration, no data folder. */
export function scrubbedEnvironment(userHome: string): Environment {
  return {
    PATH: [path.dirname(process.execPath), process.env['PATH']].join(path.delimiter),
    HOME: userHome,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    NODE_COMPILE_CACHE: path.join(ROOT, '.cache/node'),
    // A PostgreSQL that had to be downloaded for this run is not fetched again for each test.
    XDG_CACHE_HOME: process.env['XDG_CACHE_HOME'] ?? downloadsUnder(process.env['HOME']),
  };
}

function downloadsUnder(home: string | undefined): string | undefined {
  return home && process.getuid?.() !== 0 ? path.join(home, '.cache') : undefined;
}
