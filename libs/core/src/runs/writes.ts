/** The globs that a step may change. Null: anything, so it runs alone. */
export type Writes = readonly string[] | null;

const GLOB_SYNTAX = /[*?[\]{}()!+@|\\]/;
/** Syntax that may stand for several folders, or that is not worth telling apart. */
const OPAQUE = /\*\*|[[\]{}()|\\]/;

export function isLiteralPath(path: string): boolean {
  return !GLOB_SYNTAX.test(path);
}

/** Whether two steps may not run together. When two globs cannot be told apart, they overlap. */
export function writesOverlap(a: Writes, b: Writes): boolean {
  if (a === null || b === null) return true;
  const others = patternsOf(b);
  return patternsOf(a).some((one) => others.some((other) => patternsMeet(one, other)));
}

/** Letter case is folded, because some file systems do so. An exclusion only narrows, so it is left out. */
function patternsOf(globs: readonly string[]): string[][] {
  return globs
    .filter((glob) => !glob.startsWith('!') || glob.startsWith('!('))
    .map((glob) =>
      glob
        .normalize()
        .toLowerCase()
        .split('/')
        .filter((segment) => segment !== '' && segment !== '.'),
    );
}

/** A pattern that ends first may name a folder, and so covers all that is below. */
function patternsMeet(a: readonly string[], b: readonly string[]): boolean {
  for (const [index, one] of a.entries()) {
    const other = b[index];
    if (other === undefined || OPAQUE.test(one) || OPAQUE.test(other)) return true;
    if (!segmentsMeet(one.split(/[*?]/), other.split(/[*?]/))) return false;
  }
  return true;
}

/** Each is given as the literal parts between its wildcards. */
function segmentsMeet(a: readonly string[], b: readonly string[]): boolean {
  if (a.length === 1 && b.length === 1) return a[0] === b[0];
  const [headA = '', headB = '', tailA = '', tailB = ''] = [a[0], b[0], a.at(-1), b.at(-1)];
  return (
    (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA))
  );
}
