import { readFileSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ServerBundle } from '@countersign/workspace';

/** This code runs from the bundle in dist/cli, in a clone as in the installed package. */
const DIST = path.resolve(import.meta.dirname, '..');

export const CLI_BUNDLE = path.join(DIST, 'cli/main.mjs');
export const WEB_ROOT = path.join(DIST, 'web');
export const DEMO_FILES = path.join(DIST, '../apps/cli/demo');

export function version(): string {
  const manifest = JSON.parse(readFileSync(path.join(DIST, '../package.json'), 'utf8')) as {
    version: string;
  };
  return manifest.version;
}

export async function loadServer(): Promise<ServerBundle> {
  enableCompileCache();
  const url = pathToFileURL(path.join(DIST, 'server/main.mjs')).href;
  const bundle = (await import(url)) as ServerBundle;
  flushCompileCache();
  return bundle;
}
