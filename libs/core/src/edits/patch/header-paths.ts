import { type ByteText, toUnicode } from '../byte-text';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Undoes git's C-style quoting, and drops the timestamp that diff puts after a tab. */
export function readPath(field: ByteText): string {
  const quoted = /^"((?:[^"\\]|\\.)*)"/.exec(field)?.[1];
  if (quoted === undefined) return toUnicode(field.replace(/\t.*$/, '')).trimEnd();
  return toUnicode(
    quoted.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    ),
  );
}

/** The paths of a `---` and a `+++` line. Null stands for /dev/null. */
export function readPathPair(oldField: ByteText, newField: ByteText): [string | null, string | null] {
  const [from = null, to = null] = [oldField, newField]
    .map(readPath)
    .map((path) => (path === '/dev/null' ? null : path));
  // Both sides must carry their prefix: `a/x` against `a/x` is a file in a folder named a.
  const prefixed = (from?.startsWith('a/') ?? true) && (to?.startsWith('b/') ?? true);
  return prefixed ? [from?.slice(2) ?? null, to?.slice(2) ?? null] : [from, to];
}

/** The path of a `diff --git` line. Its halves differ only in a rename or copy, which name theirs again. */
export function readGitPath(fields: ByteText): string | null {
  const middle = (fields.length - 1) / 2;
  const [from, to] = readPathPair(fields.slice(0, middle), fields.slice(middle + 1));
  return from === to ? from : null;
}
