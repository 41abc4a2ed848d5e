import path from 'node:path';
import picomatch from 'picomatch';
import type { WorkspaceOptions } from './types';

export type PathFilter = (path: string) => boolean;

/** Accepts what the patterns name, as globs or literally, and everything below. */
export function matching(patterns: readonly string[], folder = ''): PathFilter {
  const prefix = folder === '' ? '' : `${normalize(folder)}/`;
  const names = patterns.map(normalize);
  const globs = names.map((name) => picomatch(name === '.' ? '**' : [name, `${name}/**`], { dot: true }));
  return (file) => {
    if (!file.startsWith(prefix)) return false;
    const inside = file.slice(prefix.length);
    return (
      names.some((name) => `${inside}/`.startsWith(`${name}/`)) || globs.some((matches) => matches(inside))
    );
  };
}

export function excludedPaths({ excluded, subdirectory }: WorkspaceOptions): PathFilter {
  return matching(excluded.map((pattern) => path.posix.join(subdirectory, pattern)));
}

function normalize(pattern: string): string {
  return path.posix.join('.', pattern).replace(/\/$/, '');
}
