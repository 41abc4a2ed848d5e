import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { withLock } from './lock.js';
import { capture, report, SetupError } from './system.js';

/** @typedef {Record<string, { version?: string, optional?: boolean } | undefined>} LockedPackages */

/**
 * Installs a clone's packages unless node_modules has all that package-lock.json asks for.
 * @param {string} root
 * @returns {Promise<void>}
 */
export async function installDependencies(root) {
  if (areCurrent(root)) return;
  await withLock(path.join(root, '.cache/install.lock'), async () => {
    if (areCurrent(root)) return;
    const folder = lstatSync(path.join(root, 'node_modules'), { throwIfNoEntry: false });
    if (folder?.isSymbolicLink()) {
      throw new SetupError(
        'node_modules links to packages that do not match package-lock.json. Update those, or delete the link.',
      );
    }
    report('Installing packages…');
    // `npm install -g` passes its own settings down to `prepare`, so those that matter are spelt out.
    const settings = [
      '--global=false',
      '--location=project',
      '--dry-run=false',
      '--include=dev',
      '--prefix',
      root,
    ];
    const command = folder ? ['install', '--no-save'] : ['ci'];
    const PATH = [path.dirname(process.execPath), process.env['PATH']].join(path.delimiter);
    await capture('npm', [...command, '--ignore-scripts', ...settings], {
      cwd: root,
      env: { ...process.env, PATH },
    });
  });
}

/**
 * npm records what it has installed in node_modules/.package-lock.json, as its last step.
 * @param {string} root
 * @returns {boolean}
 */
function areCurrent(root) {
  const installed = packagesIn(path.join(root, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(path.join(root, 'package-lock.json'))).every(([location, wanted]) => {
    const found = installed[location];
    return found ? found.version === wanted?.version : location === '' || wanted?.optional === true;
  });
}

/**
 * @param {string} lockfile
 * @returns {LockedPackages}
 */
function packagesIn(lockfile) {
  if (!existsSync(lockfile)) return {};
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(lockfile, 'utf8'));
  return /** @type {{ packages: LockedPackages }} */ (lock).packages;
}
