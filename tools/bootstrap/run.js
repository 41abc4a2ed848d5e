// `node tools/bootstrap/run.js PROGRAM ARGS…` runs a development tool, also on a fresh clone with an old Node.
import path from 'node:path';
import { fetchBubblewrap } from './bubblewrap.js';
import { standInFor } from './hand-over.js';
import { launch, ROOT } from './launch.js';
import { findOnPath } from './system.js';

await launch(async () => {
  const [program = 'node', ...args] = process.argv.slice(2);
  const folders = [path.dirname(process.execPath), path.join(ROOT, 'node_modules/.bin'), process.env['PATH']];
  process.env['PATH'] = [...folders, ...(await sandboxForTests())].join(path.delimiter);
  standInFor(program, args);
});

/**
 * The folder of a fetched bubblewrap. Where none can be had, the tests that need it say so.
 * @returns {Promise<string[]>}
 */
async function sandboxForTests() {
  const isTest = process.env['npm_lifecycle_event']?.startsWith('test') ?? false;
  if (!isTest || process.platform !== 'linux' || findOnPath('bwrap')) return [];
  return fetchBubblewrap().then(
    (program) => [path.dirname(program)],
    () => [],
  );
}
