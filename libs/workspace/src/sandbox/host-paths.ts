import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { findProgram } from './find-program';

export type Environment = Readonly<Record<string, string | undefined>>;

const TEMPORARY = ['/tmp', '/var/tmp'];
const FOLDER_VARIABLES = [
  ...['TMPDIR', 'XDG_CACHE_HOME', 'npm_config_cache', 'NPM_CONFIG_CACHE', 'YARN_CACHE_FOLDER'],
  ...['GOCACHE', 'GOMODCACHE', 'PIP_CACHE_DIR', 'UV_CACHE_DIR'],
];
const USER_CACHE = process.platform === 'darwin' ? 'Library/Caches' : '.cache';

/** Below HOME, by the program that needs them. Never a tool's whole folder: that holds its settings and programs. */
const TOOL_CACHES: Readonly<Record<string, readonly string[]>> = {
  npm: ['.npm'],
  pnpm: [process.platform === 'darwin' ? 'Library/pnpm/store' : '.local/share/pnpm/store'],
  yarn: ['.yarn/berry'],
  bun: ['.bun/install/cache'],
  cargo: ['.cargo/registry', '.cargo/git'],
  go: ['go/pkg'],
  dotnet: ['.nuget/packages'],
  java: [
    ...['.m2/repository', '.m2/wrapper'],
    ...['caches', 'daemon', 'native', 'wrapper', '.tmp'].map((name) => `.gradle/${name}`),
  ],
};

export function homeOf(env: Environment): string {
  return env['HOME'] ?? homedir();
}

/** The folders for temporary files, and the caches of the tools that are installed. Some may not exist yet. */
export function scratchFolders(env: Environment): string[] {
  const caches = Object.entries(TOOL_CACHES).flatMap(([program, folders]) =>
    findProgram(program, env['PATH']) ? folders : [],
  );
  return [
    ...TEMPORARY,
    ...FOLDER_VARIABLES.map((name) => env[name] ?? '').filter((path) => isAbsolute(path)),
    ...[USER_CACHE, ...caches].map((folder) => join(homeOf(env), folder)),
  ];
}

/** Where the launcher keeps the Node and the PostgreSQL that it has downloaded: in a cache, but ours to run. */
export function ownDownloads(env: Environment): string {
  return join(env['XDG_CACHE_HOME'] ?? join(homeOf(env), '.cache'), 'countersign');
}

/** Services that would start a process outside the sandbox for whoever asks. A read-only socket still connects. */
export function serviceSockets(env: Environment): string[] {
  const runtime = env['XDG_RUNTIME_DIR'] ?? `/run/user/${process.getuid?.() ?? 0}`;
  return [
    ...['docker.sock', 'podman', 'containerd', 'dbus', 'systemd/private'].map((name) => join('/run', name)),
    ...['docker.sock', 'podman', 'bus', 'systemd'].map((name) => join(runtime, name)),
    join(homeOf(env), '.docker/run'),
  ];
}
