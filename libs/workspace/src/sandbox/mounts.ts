import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isWithin } from './paths';

/** The kernel gives up after as many. */
const MOST_LINKS = 40;

/** What a command finds at and below one path, unless a deeper mount says otherwise. */
export type Mount = { readonly path: string } & (
  | { readonly kind: 'read' | 'write'; readonly source: string; readonly isFolder: boolean }
  | { readonly kind: 'hidden'; readonly isFolder: boolean }
  | { readonly kind: 'link'; readonly target: string }
  | { readonly kind: 'temporary' }
  | {
      readonly kind: 'overlay';
      readonly lowers: readonly string[];
      readonly upper: string;
      readonly work: string;
    }
);

/** Outermost first. Nothing else exists. */
export type Layout = readonly Mount[];

interface Wishes {
  /** The command's own folders, which have no counterpart on the machine. */
  readonly own: readonly Mount[];
  /** Its own files. Above these and `own`, a link of the machine's, such as a moved ~/.cache, is not repeated. */
  readonly ownFiles: readonly string[];
  /** Only the links on the way to these are there. */
  readonly ways: readonly string[];
  readonly writable: readonly string[];
  readonly readable: readonly string[];
  readonly hidden: readonly string[];
}

/** Paths of the machine keep their links, missing ones are left out, and of two wishes for one path the later holds. */
export function planLayout({ own, ownFiles, ways, writable, readable, hidden }: Wishes): Layout {
  const owned = [...own.map(({ path }) => path), ...ownFiles];
  const wished = [
    ...ways.flatMap((path) => follow(path)?.links ?? []),
    ...readable.flatMap((path) => mountsFor(path, 'read', owned)),
    ...writable.flatMap((path) => mountsFor(path, 'write', owned)),
    ...hidden.flatMap((path) => mountsFor(path, 'hidden', [])),
    ...own,
  ];
  const byPath = new Map(wished.map((mount) => [mount.path, mount]));
  const layout: Mount[] = [];
  for (const mount of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const outer = outerOf(layout, mount.path);
    const shown = outer && 'source' in outer && outer.source === outer.path ? outer.kind : null;
    const isNeedless = mount.kind === 'hidden' ? !shown : shown && ['link', shown].includes(mount.kind);
    const isBelowAlias = outer && 'source' in outer && !shown && !own.includes(outer);
    if ((isNeedless || isBelowAlias) && !own.includes(mount)) continue;
    // No mount point can be made in a folder that is only readable.
    if (mount.kind === 'overlay' && outer?.kind === 'read' && !follow(mount.path)) continue;
    // A mount point cannot be renamed, but a writable folder above it can, and would carry it out of cover.
    if (outer && shown === 'write') layout.push(...foldersBetween(outer.path, mount.path));
    layout.push(mount);
  }
  return layout;
}

export function outerOf(layout: Layout, path: string): Mount | undefined {
  return layout.findLast((mount) => mount.path !== path && isWithin(path, mount.path));
}

export function folderAt(path: string, source: string, kind: 'read' | 'write' = 'write'): Mount {
  return { kind, path, source, isFolder: true };
}

/** What a path leads to, and the links on the way there. Null when it leads nowhere. */
export function follow(path: string): { real: string; isFolder: boolean; links: Mount[] } | null {
  const pending = path.split(sep);
  const links: Mount[] = [];
  let real: string = sep;
  let isFolder = true;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === '') continue;
    const next = join(real, name);
    const stats = statOf(next);
    if (!stats || links.length > MOST_LINKS) return null;
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(next);
      links.push({ kind: 'link', path: next, target });
      if (target.startsWith(sep)) real = sep;
      pending.unshift(...target.split(sep));
    } else [real, isFolder] = [next, stats.isDirectory()];
  }
  return { real, isFolder, links };
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // What the server may not look at, a command may not either.
    return undefined;
  }
}

function mountsFor(wished: string, kind: 'read' | 'write' | 'hidden', owned: readonly string[]): Mount[] {
  const found = follow(wished);
  if (!found || found.real === sep) return [];
  const { real: source, isFolder } = found;
  if (kind === 'hidden') return [{ kind, path: source, isFolder }];
  const links = found.links.filter((link) => !owned.some((path) => isWithin(path, link.path)));
  const paths = links.length < found.links.length ? [source, wished] : [source];
  return [...links, ...paths.map((path) => ({ kind, path, source, isFolder }))];
}

function foldersBetween(outer: string, inner: string): Mount[] {
  const path = dirname(inner);
  return path === outer ? [] : [...foldersBetween(outer, path), folderAt(path, path)];
}
