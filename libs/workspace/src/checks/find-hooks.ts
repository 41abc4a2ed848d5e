import { readFile, realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Store, TreeFile } from '../git';
import type { UserConfig } from '../git/user-config';
import type { Repository } from '../repository';
import type { HooksLocation } from '../repository/repository';
import { digestOf, digestOfFile, listFiles, pathInside, statOfTarget } from './files';
import { HOOK_NAMES, type HookName, type HookSet, isAtOrBelow, type LocalHookFile } from './hook-set';

const DEFAULT_DIRECTORY = '.git/hooks';
const EXECUTABLE = '100755';
const LINK = '120000';

/** For these managers the hook is a stub, and this file says what it does. */
const MANAGER_FILES = [
  '.pre-commit-config.yaml',
  '.simple-git-hooks.json',
  ...['lefthook', '.lefthook', 'lefthook-local', '.lefthook-local'].flatMap((name) =>
    ['yml', 'yaml', 'toml', 'json'].map((extension) => `${name}.${extension}`),
  ),
];
const PRE_COMMIT_CONFIG = /^ARGS=\(hook-impl '?--config=([^' ]+)/m;

interface HookSearch {
  readonly repository: Repository;
  readonly store: Store;
  readonly baseCommit: string;
  /** What `hooksLocation` has just said, to spare asking again. */
  readonly location?: HooksLocation;
}

interface Place {
  /** The user's working copy. */
  readonly root: string;
  /** The hooks' folder on this machine. */
  readonly source: string;
  /** The same as `HookSet.directory`. */
  readonly directory: string;
  /** Whether the folder is in the working copy, where a session could change it. */
  readonly inTree: boolean;
}

const locations = new WeakMap<UserConfig, HooksLocation & { root: string }>();

/** Every look at a gate asks, so git is asked again only when the configuration may have changed. */
export async function hooksLocation(repository: Repository, store: Store): Promise<HooksLocation> {
  const config = await store.source.config();
  const known = locations.get(config);
  if (known?.root === repository.root) return known;
  const location = await repository.hooks();
  if (config.isSameEverywhere) locations.set(config, { ...location, root: repository.root });
  return location;
}

/** The hooks that a `git commit` of the user's would run, in the base's version where they are tracked. */
export async function findHooks({
  repository,
  store,
  baseCommit,
  location,
}: HookSearch): Promise<HookSet | null> {
  const { directory, configuredPath } = location ?? (await hooksLocation(repository, store));
  const place = await locate(await realpath(repository.root), directory, configuredPath);
  let baseFiles: Promise<TreeFile[]> | undefined;
  const onBase = async (paths: readonly string[]): Promise<TreeFile[]> => {
    const files = paths.length === 0 ? [] : await (baseFiles ??= store.listFiles(baseCommit));
    return files.filter((file) => paths.some((path) => isAtOrBelow(file.path, path)));
  };
  const folder = place.inTree ? foldersOfHooks(place.directory) : [];
  const tracked = await onBase(folder);

  const isOnBase = tracked.some((file) => isAtOrBelow(file.path, place.directory));
  if (configuredPath && !isOnBase && !(await statOfTarget(place.source))) return missingHooks(configuredPath);
  const names = await activeHooks(place, tracked);
  if (names.length === 0) return null;

  const links = await localLinks(place, names, tracked);
  const guarded = [
    ...folder,
    ...MANAGER_FILES,
    ...links.flatMap(({ target }) => pathInside(place.root, target) ?? []),
    ...(await trackedLinkTargets(store, baseCommit, tracked)),
    ...(await preCommitConfig(place)),
  ];
  const scripts = new Set(names.map((name) => posix.join(place.directory, name)));
  const fromBase = (await onBase(guarded)).map((file) =>
    scripts.has(file.path) && file.mode !== LINK ? { ...file, mode: EXECUTABLE } : file,
  );
  const local = await localFiles(place, guarded, fromBase, links);
  const inPlace = posix.isAbsolute(place.directory) ? await Promise.all([...scripts].map(digestOfFile)) : [];
  const hooks = { names, directory: place.directory, guarded, fromBase, local, missing: null };
  return { ...hooks, digest: digestOf([hooks, inPlace]) };
}

async function locate(root: string, directory: string, configuredPath: string | null): Promise<Place> {
  const source = await realpath(directory).catch(() => directory);
  const path = pathInside(root, source);
  if (path !== null && !isAtOrBelow(path, '.git'))
    return { root, source, directory: path || '.', inTree: true };
  // Hooks in .git reach for the working copy by relative paths, so they move with it. Shared ones stay put.
  const moves = path !== null || !configuredPath;
  return { root, source, directory: moves ? DEFAULT_DIRECTORY : source, inTree: false };
}

function foldersOfHooks(directory: string): string[] {
  if (directory === '.') return [...HOOK_NAMES];
  // Husky's ignored `_` holds stubs that call the scripts beside it.
  const isHusky = directory.endsWith('/_');
  return [isHusky ? posix.dirname(directory) : directory];
}

async function activeHooks(place: Place, tracked: readonly TreeFile[]): Promise<HookName[]> {
  const modeOnBase = (path: string): string | undefined => tracked.find((file) => file.path === path)?.mode;
  const hasStubs =
    place.inTree && place.directory.endsWith('/_') && (await statOfTarget(join(place.source, 'h')));
  const names: HookName[] = [];
  for (const name of HOOK_NAMES) {
    const script = posix.join(place.directory, '..', name);
    if (hasStubs && !modeOnBase(script) && !(await statOfTarget(join(place.root, script)))) continue;
    const stats = await statOfTarget(join(place.source, name));
    const mode = modeOnBase(posix.join(place.directory, name));
    if (mode === EXECUTABLE || mode === LINK || (stats?.isFile() && stats.mode & 0o100)) names.push(name);
  }
  return names;
}

interface Link {
  readonly path: string;
  readonly target: string;
}

/** Hooks that the user linked to a script elsewhere. They stay links, since a script may look beside itself. */
async function localLinks(
  place: Place,
  names: readonly string[],
  tracked: readonly TreeFile[],
): Promise<Link[]> {
  const links = [];
  for (const name of names) {
    const path = posix.join(place.directory, name);
    if (posix.isAbsolute(path) || tracked.some((file) => file.path === path)) continue;
    const target = await realpath(join(place.source, name));
    const isInGit = pathInside(join(place.root, '.git'), target) !== null;
    if (pathInside(place.source, target) === null && !isInGit) links.push({ path, target });
  }
  return links;
}

async function trackedLinkTargets(
  store: Store,
  commit: string,
  tracked: readonly TreeFile[],
): Promise<string[]> {
  const targets = [];
  for (const link of tracked.filter((file) => file.mode === LINK)) {
    const text = (await store.readFile(commit, link.path))?.content.toString() ?? '';
    const target = posix.join(posix.dirname(link.path), text);
    if (!posix.isAbsolute(text) && target !== '.' && !isAtOrBelow(target, '..')) targets.push(target);
  }
  return targets;
}

/** The file that `pre-commit install --config` was given. */
async function preCommitConfig({ root, source }: Place): Promise<string[]> {
  const script = await readFile(join(source, 'pre-commit'), 'utf8').catch(() => '');
  const config = PRE_COMMIT_CONFIG.exec(script)?.[1];
  const path = config && pathInside(root, posix.resolve(root, config));
  return path ? [path] : [];
}

async function localFiles(
  place: Place,
  guarded: readonly string[],
  fromBase: readonly TreeFile[],
  links: readonly Link[],
): Promise<LocalHookFile[]> {
  const sources = new Map<string, string>();
  for (const paths of await Promise.all(guarded.map((path) => listFiles(place.root, path)))) {
    for (const path of paths) sources.set(path, join(place.root, path));
  }
  for (const path of place.directory === DEFAULT_DIRECTORY ? await listFiles(place.source, '') : []) {
    if (!path.endsWith('.sample')) sources.set(`${DEFAULT_DIRECTORY}/${path}`, join(place.source, path));
  }
  const files = [];
  for (const [path, source] of sources) {
    if (fromBase.some((file) => isAtOrBelow(path, file.path))) continue;
    const target = links.find((link) => link.path === path)?.target;
    const inTree = target && pathInside(place.root, target);
    const linkTo = inTree ? posix.relative(`/${posix.dirname(path)}`, `/${inTree}`) : (target ?? null);
    files.push({ path, source, linkTo, digest: await digestOfFile(source) });
  }
  return files;
}

function missingHooks(configuredPath: string): HookSet {
  const missing =
    `core.hooksPath is ${configuredPath}, which is neither in your working copy nor on the target branch. ` +
    'Install the hooks there (for husky, run npm install), or run `git config --unset core.hooksPath`.';
  return {
    names: [],
    digest: digestOf(missing),
    missing,
    directory: configuredPath,
    guarded: [],
    fromBase: [],
    local: [],
  };
}
