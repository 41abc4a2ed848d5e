import picomatch from 'picomatch';

type Matcher = (path: string) => boolean;

/** One list of globs is tried on thousands of paths, so it is compiled once. */
const matchers = new WeakMap<readonly string[], Matcher>();

/**
 * Whether a path, relative to the project, matches one of the globs and none of those that start with `!`.
 * Dotfiles match, a folder's name matches all below it, and a path outside the project matches nothing.
 */
export function matchesAny(globs: readonly string[], path: string): boolean {
  if (path.startsWith('../')) return false;
  const matcher = matchers.get(globs) ?? compile(globs);
  matchers.set(globs, matcher);
  return matcher(path);
}

function compile(globs: readonly string[]): Matcher {
  const isExclusion = (glob: string): boolean => glob.startsWith('!') && !glob.startsWith('!(');
  const included = anyOf(globs.filter((glob) => !isExclusion(glob)));
  const excluded = anyOf(globs.filter(isExclusion).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}

function anyOf(globs: readonly string[]): Matcher {
  const patterns = globs.flatMap((typed) => {
    const glob = typed.replace(/^\.?\//, '');
    if (glob === '' || glob === '.') return ['**'];
    if (glob.endsWith('/')) return [`${glob}**`];
    // `docs/*` stays one level deep, but `**/migrations` ends in a name, which may be a folder's.
    return /\*[^/]*$/.test(glob) ? [glob] : [glob, `${glob}/**`];
  });
  return picomatch(patterns, { dot: true, windows: false, flags: 's' });
}
