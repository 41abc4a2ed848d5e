/** What a person decides, whatever a package's policies say. */
export const RESERVED_MATTERS =
  'permissions, security, data loss, production, global settings, the overall architecture, success or ' +
  'product behaviour that is undefined, or a dependency that cannot be tried locally';

const SENSITIVE =
  /\b(?:permissions?|security|auth(?:enticat|ori[sz])\w*|credentials?|passwords?|secrets?|data loss|drop (?:table|column|database)|production|global (?:settings?|config\w*)|architecture)\b/i;

/** Goes by words, so it only ever adds caution. The roles report the reserved matters themselves. */
export function soundsSensitive(text: string): boolean {
  return SENSITIVE.test(text);
}
