// `node tools/bootstrap/run.js PROGRAM ARGS…` runs a development tool, also on a fresh clone with an old Node.
import path from 'node:path';
import { standInFor } from './hand-over.js';
import { launch, ROOT } from './launch.js';

await launch(() => {
  const [program = 'node', ...args] = process.argv.slice(2);
  const folders = [path.dirname(process.execPath), path.join(ROOT, 'node_modules/.bin'), process.env['PATH']];
  process.env['PATH'] = folders.join(path.delimiter);
  standInFor(program, args);
});
