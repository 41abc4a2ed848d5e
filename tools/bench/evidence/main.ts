import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../../build/steps.ts';
import { Product } from '../product.ts';
import { cheats } from './cheats.ts';
import { noise } from './noise.ts';
import { planted } from './planted.ts';
import { Results, TOOLS, type Part } from './results.ts';

const PARTS = new Map<string, Part>(Object.entries({ cheats, noise, planted }));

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

if (!existsSync(path.join(TOOLS, 'lib/node_modules/safe-buffer')))
  execFileSync(
    'npm',
    ['install', '--global', '--ignore-scripts', '--prefix', TOOLS, 'mocha@10.8.2', 'safe-buffer@5.2.1'],
    {
      stdio: 'inherit',
    },
  );
process.env['PATH'] = [path.join(TOOLS, 'bin'), process.env['PATH']].join(path.delimiter);
await build(['server', 'cli']);

const deadline = Date.now() + minutes * 60_000;
const product = new Product();
await product.start(JSON.stringify({ sandbox: { readable: [TOOLS] } }));
try {
  for (const [name, part] of PARTS) {
    if (!names.includes(name)) continue;
    console.log(`\n${name}`);
    if (!(await part(product, new Results(name, deadline)))) process.exitCode = 1;
  }
} finally {
  await product.stop();
}
