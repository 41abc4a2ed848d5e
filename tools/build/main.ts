import { report } from '../bootstrap/system.js';
import { build } from './steps.ts';

try {
  await build(process.argv.slice(2));
} catch (error) {
  report(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
