import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as swc from '@swc/core';
import * as esbuild from 'esbuild';
import { CACHE, ROOT, writeIfChanged } from './files.ts';

const SWC_OPTIONS: swc.Options = {
  swcrc: false,
  jsc: {
    target: 'es2023',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
  },
};

/** Integrations that Nest, TypeORM and the like load only on request, and that Countersign never asks for. */
const UNUSED_INTEGRATIONS = [
  '@apollo/subgraph',
  '@fastify/multipart',
  '@fastify/view',
  '@mercuriusjs/federation',
  '@mercuriusjs/gateway',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  '@nestjs/platform-socket.io',
  '@nestjs/websockets',
  'class-transformer',
  'class-validator',
  'expo-sqlite',
  'fsevents',
  'pg-native',
  'ts-morph',
];

/** Writes dist/server/main.mjs, and a second file for its threads. They need no node_modules. */
export async function bundleServer(): Promise<void> {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['apps/server/src/main.ts', 'apps/server/src/thread.ts'],
    outdir: 'dist/server',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    write: false,
    platform: 'node',
    target: 'node24',
    format: 'esm',
    // Nest and TypeORM derive GraphQL types and table names from the names of classes.
    keepNames: true,
    // What bundled CommonJS packages expect of their surroundings.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    define: {
      __dirname: 'import.meta.dirname',
      __filename: 'import.meta.filename',
      // Otherwise graphql looks for a second copy of itself at every type check.
      'process.env.NODE_ENV': '"production"',
    },
    external: UNUSED_INTEGRATIONS,
    plugins: [decoratorMetadata],
    logLevel: 'silent',
  });
  for (const file of outputFiles) writeIfChanged(file.path, asAscii(file.text));
}

/** V8 keeps the source, at two bytes a character if any needs that. Esbuild leaves some in comments and patterns. */
function asAscii(source: string): string {
  return source.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Nest needs decorator metadata, which esbuild cannot emit, so the server's files go through swc first. */
const decoratorMetadata: esbuild.Plugin = {
  name: 'decorator-metadata',
  setup(build) {
    build.onLoad({ filter: /\/apps\/server\/src\/.*\.ts$/ }, async ({ path: filename }) => {
      const source = await readFile(filename, 'utf8');
      const key = createHash('sha256').update(JSON.stringify([swc.version, SWC_OPTIONS, source]));
      const cached = path.join(CACHE, 'swc', key.digest('hex'));
      if (!existsSync(cached)) {
        writeIfChanged(cached, (await swc.transform(source, { ...SWC_OPTIONS, filename })).code);
      }
      return { contents: readFileSync(cached), loader: 'js' };
    });
  },
};
