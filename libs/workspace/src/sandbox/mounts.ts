import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/** From least to most strict. */
const ACCESS = ['write', 'read', 'none'] as const;
export type Access = (typeof ACCESS)[number];

/** What may be done at and below one path, unless a deeper mount says otherwise. */
export interface Mount {
  readonly path: string;
  readonly access: Access;
  readonly isFolder: boolean;
}

/**
 * The mounts to lay over a read-only file system, outermost first. Links are resolved, missing paths are left
 * out, and of two wishes for one path the stricter holds.
 */
export function planMounts(wishes: Record<Access, readonly string[]>): Mount[] {
  const byPath = new Map<string, Mount>();
  for (const access of ACCESS) {
    for (const mount of wishes[access].map((path) => resolved(path, access))) {
      if (mount) byPath.set(mount.path, mount);
    }
  }
  const mounts: Mount[] = [];
  for (const mount of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const outer = mounts.findLast(({ path }) => mount.path.startsWith(path + sep));
    if (mount.access === 'read' && (outer?.access ?? 'read') === 'read') continue;
    // A mount point cannot be renamed, but a writable folder above it can, and would carry it out of cover.
    if (outer?.access === 'write') mounts.push(...foldersBetween(outer.path, mount.path));
    mounts.push(mount);
  }
  return mounts;
}

function resolved(path: string, access: Access): Mount | null {
  if (!existsSync(path)) return null;
  const real = realpathSync.native(path);
  return real === sep ? null : { path: real, access, isFolder: statSync(real).isDirectory() };
}

function foldersBetween(outer: string, inner: string): Mount[] {
  const path = dirname(inner);
  return path === outer ? [] : [...foldersBetween(outer, path), { path, access: 'write', isFolder: true }];
}
