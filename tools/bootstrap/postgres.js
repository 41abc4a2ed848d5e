import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { download, downloaded } from './download.js';
import { capture, isExecutable, pathFolders } from './system.js';

export const OLDEST_POSTGRES = 15;
const DOWNLOADED_MAJOR = 18;

/** Where Debian, Red Hat and Homebrew keep one folder for each version. */
const VERSION_PARENTS = [
  { parent: '/usr/lib/postgresql', name: /^\d+$/ },
  { parent: '/usr', name: /^pgsql-\d+$/ },
  { parent: '/opt/homebrew/opt', name: /^postgresql(@\d+)?$/ },
  { parent: '/usr/local/opt', name: /^postgresql(@\d+)?$/ },
];

/**
 * The folder that holds `postgres` and `initdb`: the machine's own, or else a download.
 * @param {number} [major] The one version that will do, because a cluster opens under no other.
 * @returns {Promise<string>}
 */
export async function findPostgres(major) {
  return (await installedPostgres(major))?.folder ?? download(wanted(major));
}

/**
 * The same, but it fetches nothing.
 * @param {number} [major]
 * @returns {Promise<{ folder: string, major: number } | null>}
 */
export async function installedPostgres(major) {
  for await (const folder of candidates()) {
    const found = await majorIn(folder);
    if (major === undefined ? found >= OLDEST_POSTGRES : found === major) return { folder, major: found };
  }
  const folder = downloaded(wanted(major));
  return folder === null ? null : { folder, major: wanted(major).major };
}

/**
 * @param {number} [major]
 * @returns {import('./download.js').Wanted}
 */
function wanted(major = DOWNLOADED_MAJOR) {
  return { program: 'postgres', title: 'PostgreSQL', condaPackage: 'postgresql', major };
}

/** @returns {AsyncGenerator<string>} */
async function* candidates() {
  yield* pathFolders();
  const configured = await capture('pg_config', ['--bindir']).catch(() => undefined);
  if (configured) yield configured.trim();
  for (const { parent, name } of VERSION_PARENTS.filter((usual) => existsSync(usual.parent))) {
    const newestFirst = readdirSync(parent)
      .filter((entry) => name.test(entry))
      .sort()
      .reverse();
    yield* newestFirst.map((entry) => path.join(parent, entry, 'bin'));
  }
}

/**
 * @param {string} folder
 * @returns {Promise<number>} 0 when the folder holds no working server.
 */
async function majorIn(folder) {
  if (!['postgres', 'initdb'].every((program) => isExecutable(path.join(folder, program)))) return 0;
  const version = await capture(path.join(folder, 'postgres'), ['--version']).catch(() => '');
  return Number(/\(PostgreSQL\) (\d+)/.exec(version)?.[1] ?? 0);
}
