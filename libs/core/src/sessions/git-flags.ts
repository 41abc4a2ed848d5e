import type { Flag } from './evidence';

const GIT_RULES = /(^|\/)\.gitattributes$|^\.lfsconfig$/i;

/** These files decide how others are stored, and where their content is sent. */
export function gitRuleFlags(paths: readonly string[]): Flag[] {
  return paths
    .filter((path) => GIT_RULES.test(path))
    .map((path) => ({
      code: 'GIT_RULES_CHANGED',
      message: `The change edits ${path}, which decides how git stores files. The target branch's filters still applied to this change.`,
      path,
      line: null,
    }));
}

/** A link out of the repository works on one machine at best, and a pattern such as `node_modules/` does not ignore it. */
export function linkFlags(links: readonly { path: string; target: string }[]): Flag[] {
  return links
    .filter(({ path, target }) => leavesRepository(path, target))
    .map(({ path, target }) => ({
      code: 'LINK_LEAVES_REPOSITORY',
      message: `${path} is a link to ${target}, outside the repository. If it should not land, ignore it by a pattern with no slash at its end.`,
      path,
      line: null,
    }));
}

function leavesRepository(path: string, target: string): boolean {
  let depth = path.split('/').length - 1;
  for (const part of target.split('/')) {
    if (part === '..') depth--;
    else if (part !== '.' && part !== '') depth++;
    if (depth < 0) return true;
  }
  return target.startsWith('/');
}
