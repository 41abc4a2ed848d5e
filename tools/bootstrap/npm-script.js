import path from 'node:path';
import { ROOT } from './launch.js';

const SET_BY_NPM =
  /^(INIT_CWD|npm_(package_.*|lifecycle_.*|command|(node_)?execpath|config_(local_prefix|prefix|loglevel|save_exact|omit_lockfile_registry_resolved)))$/;

/**
 * Undoes what `npm start` did to the user's folder and environment. Otherwise a project's checks
 * would find this clone's programs on their PATH.
 * @returns {void}
 */
export function leaveNpmScript() {
  const { env } = process;
  if (env['npm_lifecycle_event'] !== 'start' || env['npm_package_json'] !== path.join(ROOT, 'package.json'))
    return;

  process.chdir(env['INIT_CWD'] ?? '.');
  env['PWD'] = process.cwd();
  // npm puts each node_modules/.bin in front, and after them its own node-gyp-bin.
  const folders = (env['PATH'] ?? '').split(path.delimiter);
  const lastAdded = folders.findIndex((folder) => folder.endsWith('node-gyp-bin'));
  env['PATH'] = folders.slice(lastAdded + 1).join(path.delimiter);
  for (const name of Object.keys(env).filter((each) => SET_BY_NPM.test(each)))
    Reflect.deleteProperty(env, name);
}
