#!/usr/bin/env node
import Module from 'node:module';
import { IS_CLONE, launch } from './launch.js';
import { leaveNpmScript } from './npm-script.js';

await launch(async () => {
  Module.enableCompileCache();
  if (IS_CLONE) await (await import('../build/steps.ts')).build();
  leaveNpmScript();
  process.env['COUNTERSIGN_USER_PATH'] = process.env['PATH'] ?? '';
  await import(new URL('../../dist/cli/main.mjs', import.meta.url).href);
});
