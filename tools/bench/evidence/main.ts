import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../../build/steps.ts';
import { Product } from '../product.ts';
import { cheats } from './cheats.ts';
import { noise } from './noise.ts';
import { planted } from './planted.ts';
import { FOLDER, Results, type Part } from './results.ts';

const PARTS = new Map<string, Part>(Object.entries({ cheats, noise, planted }));
const TOOLS = path.join(FOLDER, 'tools');

const { values, positionals } = parseArgs({
  options: { minutes: { type: 'string' } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : [...PARTS.keys()];
const minutes = Number(values.minutes ?? Infinity);
if (!names.every((name) => PARTS.has(name)) || !(minutes >= 0)) {
  console.error(`Usage: npm run bench:evidence -- [${[...PARTS.keys()].join('] [')}] [--minutes N]`);
  process.exit(2);
}

if (!existsSync(path.join(TOOLS, 'bin/mocha')))
  execFileSync('npm', ['install', '--global', '--ignore-scripts', '--prefix', TOOLS, 'mocha@10.8.2'], {
    stdio: 'inherit',
  });
process.env['PATH'] = [path.join(TOOLS, 'bin'), process.env['PATH']].join(path.delimiter);
await build(['server', 'cli']);

const deadline = Date.now() + minutes * 60_000;
const product = new Product();
await product.start();
try {
  for (const [name, part] of PARTS) {
    if (!names.includes(name)) continue;
    console.log(`\n${name}`);
    if (!(await part(product, new Results(name, deadline)))) process.exitCode = 1;
  }
} finally {
  await product.stop();
}
