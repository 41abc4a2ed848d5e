import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { holdLifeline, relaunch } from './hand-over.js';
import { findNode, isNewEnough } from './node.js';
import { report, SetupError } from './system.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The packed package holds the bundles, and neither sources nor the build. */
export const IS_CLONE = existsSync(new URL('../build', import.meta.url));

/**
 * Calls `main` under a Node that is new enough and, in a clone, with its packages installed.
 * @param {() => void | Promise<void>} main
 * @returns {Promise<void>}
 */
export async function launch(main) {
  try {
    if (process.platform === 'win32')
      throw new SetupError('Countersign needs Linux or macOS. On Windows, use WSL.');
    holdLifeline();
    if (!isNewEnough(process.version)) {
      relaunch(await findNode());
      return;
    }
    if (IS_CLONE) await (await import('./dependencies.js')).installDependencies(ROOT);
    await main();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    report(error.message);
    process.exitCode = 1;
  }
}
