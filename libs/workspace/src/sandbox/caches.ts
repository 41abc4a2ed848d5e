import { isAbsolute, join } from 'node:path';
import { userHome } from './paths';

const CACHES = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
export const PNPM_STORE = process.platform === 'darwin' ? 'Library/pnpm/store' : '.local/share/pnpm/store';

/** DOWNLOADS serve only an install. PROGRAMS are run from where they lie. */
type Use = 'DOWNLOADS' | 'LIBRARIES' | 'PROGRAMS';

export interface Cache {
  /** Its path from HOME, inside. */
  readonly name: string;
  /** Where the user's own is. It may not exist. */
  readonly source: string;
  readonly use: Use;
}

/** Never a tool's whole folder, nor all of ~/.cache: those also hold settings, logs and tokens. */
const KNOWN: readonly (readonly [name: string, use: Use, variable?: string, below?: string])[] = [
  ['.npm/_cacache', 'DOWNLOADS', 'npm_config_cache', '_cacache'],
  [PNPM_STORE, 'DOWNLOADS'],
  [`${CACHES}/yarn`, 'DOWNLOADS', 'YARN_CACHE_FOLDER'],
  ['.yarn/berry', 'LIBRARIES'],
  ['.bun/install/cache', 'DOWNLOADS'],
  [`${CACHES}/node-gyp`, 'DOWNLOADS'],
  ['.cache/node/corepack', 'PROGRAMS', 'COREPACK_HOME'],
  [`${CACHES}/ms-playwright`, 'PROGRAMS'],
  [`${CACHES}/Cypress`, 'PROGRAMS'],
  ['.cache/puppeteer', 'PROGRAMS'],
  [`${CACHES}/pip`, 'DOWNLOADS', 'PIP_CACHE_DIR'],
  ['.cache/uv', 'DOWNLOADS', 'UV_CACHE_DIR'],
  [`${CACHES}/pypoetry/artifacts`, 'DOWNLOADS'],
  ['.cache/pre-commit', 'LIBRARIES', 'PRE_COMMIT_HOME'],
  ['go/pkg/mod', 'LIBRARIES', 'GOMODCACHE'],
  [`${CACHES}/go-build`, 'LIBRARIES', 'GOCACHE'],
  ['.cargo/registry', 'LIBRARIES', 'CARGO_HOME', 'registry'],
  ['.cargo/git', 'LIBRARIES', 'CARGO_HOME', 'git'],
  ['.m2/repository', 'LIBRARIES'],
  ['.m2/wrapper', 'LIBRARIES'],
  ['.gradle/caches', 'LIBRARIES', 'GRADLE_USER_HOME', 'caches'],
  ['.gradle/wrapper', 'LIBRARIES', 'GRADLE_USER_HOME', 'wrapper'],
  ['.nuget/packages', 'LIBRARIES', 'NUGET_PACKAGES'],
];

export function knownCaches(): Cache[] {
  const caches = process.env['XDG_CACHE_HOME'] ?? '';
  return KNOWN.map(([name, use, variable = '', below = '']) => {
    const named = process.env[variable] ?? '';
    const isMoved = name.startsWith('.cache/') && isAbsolute(caches);
    const usual = isMoved ? join(caches, name.slice('.cache/'.length)) : join(userHome(), name);
    return { name, use, source: isAbsolute(named) ? join(named, below) : usual };
  });
}
