import { matchesAny } from '../config';
import type { Flag } from './evidence';

export interface ChangedPath {
  /** As the diff shows it. */
  path: string;
  /** Relative to the folder of the rules that judge it, as they name it. */
  projectPath: string;
}

const RULES_FILE = /(^|\/)countersign\.ya?ml$/i;

/** Flags edits to the rules that a session is judged by, and to the paths that those rules protect. */
export function ruleFlags(changed: readonly ChangedPath[], protectedGlobs: readonly string[]): Flag[] {
  return changed.flatMap(({ path, projectPath }): Flag[] => {
    if (RULES_FILE.test(path)) {
      const message = `The change edits ${path}, which sets the checks. The target branch's version was used.`;
      return [{ code: 'RULES_CHANGED', message, path, line: null }];
    }
    if (matchesAny(protectedGlobs, projectPath)) {
      return [
        { code: 'PROTECTED_PATH', message: `The change edits ${path}, a protected path.`, path, line: null },
      ];
    }
    return [];
  });
}
