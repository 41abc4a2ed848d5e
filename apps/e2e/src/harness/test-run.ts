import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { Countersign } from './countersign';
import { prepareTemplate } from './database';
import { ROOT } from './scratch';

/** Builds the targets and starts the run's shared PostgreSQL. Returns the function that ends the run. */
export async function beginTestRun(targets: string[]): Promise<() => Promise<void>> {
  execFileSync(process.execPath, [path.join(ROOT, 'tools/build/main.ts'), ...targets], { stdio: 'inherit' });

  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-e2e-')));
  // One test runs the product under another account, in a folder below this one.
  chmodSync(folder, 0o711);
  const script = path.join(folder, 'keeper.mjs');
  await build({
    entryPoints: [path.join(__dirname, 'keeper.ts')],
    outfile: script,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });

  const keeper = spawn(process.execPath, [script], { stdio: ['pipe', 'pipe', 'inherit'], detached: true });
  const ended = once(keeper, 'exit');
  const failed = ended.then(() => Promise.reject(new Error('The PostgreSQL for the tests did not start.')));
  process.env['E2E_DATABASE_URL'] = String(await Promise.race([once(keeper.stdout, 'data'), failed]));
  process.env['E2E_FOLDER'] = folder;
  await prepareTemplate(async (url) => {
    const first = new Countersign({ role: 'server' }, url);
    await first.start();
    await first.stop();
  });
  return async () => {
    keeper.stdin.end();
    await ended;
  };
}
