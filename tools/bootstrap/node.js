import path from 'node:path';
import { capture, isExecutable, pathFolders, SetupError } from './system.js';

const MAJOR = 24;
const MINOR = 15;

/**
 * @param {string} version Such as `v24.15.0`.
 * @returns {boolean}
 */
export function isNewEnough(version) {
  const [major = 0, minor = 0] = version.replace(/^v/, '').split('.').map(Number);
  return major > MAJOR || (major === MAJOR && minor >= MINOR);
}

/**
 * A Node that can run Countersign, when the running one cannot: another on PATH, or else a download.
 * @returns {Promise<string>}
 */
export async function findNode() {
  for (const node of pathFolders().map((folder) => path.join(folder, 'node'))) {
    if (node !== process.execPath && isExecutable(node) && (await willDo(node))) return node;
  }
  const { download } = await import('./download.js');
  const folder = await download({ program: 'node', title: 'Node', condaPackage: 'nodejs', major: MAJOR });
  const node = path.join(folder, 'node');
  if (await willDo(node)) return node;
  const needed = `${MAJOR}.${MINOR}`;
  throw new SetupError(
    `${node} is too old or does not run here. Install Node ${needed} or later and try again.`,
  );
}

/**
 * @param {string} node
 * @returns {Promise<boolean>}
 */
function willDo(node) {
  return capture(node, ['--version']).then(isNewEnough, () => false);
}
