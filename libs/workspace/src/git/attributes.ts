import type { Git } from './git';
import { rawFields, rawInput, type RawPath } from './raw-path';
import type { Store } from './store';
import { differences } from './trees';

const STORING = ['filter', 'working-tree-encoding', 'ident', 'text', 'eol', 'crlf'] as const;
const NAMES = [...STORING, 'diff', 'merge', 'conflict-marker-size'] as const;
/** A line of an attributes file that takes back whatever those of a lower rank say. */
export const NO_ATTRIBUTES = `* ${NAMES.map((name) => `!${name}`).join(' ')}\n`;
/** Git passes over a longer line. */
const MAX_LINE_BYTES = 2047;

/** A value, `set` or `unset`. What is unspecified is left out. */
export type Attributes = Partial<Record<(typeof NAMES)[number], string>>;

/** A file of a tree that tells git how to treat others. */
export interface RuleFile {
  readonly path: RawPath;
  readonly id: string;
  readonly content: Buffer;
}

export function isAttributesFile(path: string): boolean {
  return /(^|\/)\.gitattributes$/.test(path);
}

/** Whether two files are stored alike. */
export function areAlike(one: Attributes = {}, other: Attributes = {}): boolean {
  return STORING.every((name) => one[name] === other[name]);
}

/** Every `.gitattributes` of a tree, and its `.lfsconfig` and `.gitmodules`. Git follows no link to one. */
export async function ruleFilesOf(store: Store, treeish: string): Promise<RuleFile[]> {
  const patterns = [':(glob)**/.gitattributes', '.lfsconfig', '.gitmodules'];
  const files = (await differences(store.git, store.objects.emptyTree, treeish, patterns)).flatMap(
    ({ path, after }) => (after?.mode.startsWith('10') ? [{ path, id: after.id }] : []),
  );
  const contents = await store.objects.read(files.map(({ id }) => id));
  return files.map((file) => ({ ...file, content: Buffer.from(contents.get(file.id) ?? '') }));
}

export async function checkAttributes(
  git: Git,
  paths: readonly RawPath[],
): Promise<Map<RawPath, Attributes>> {
  const found = new Map<RawPath, Attributes>();
  if (paths.length === 0) return found;
  const fields = rawFields(
    await git.bytes(['check-attr', '-z', '--stdin', '--all'], { input: rawInput(paths) }),
  );
  for (let index = 0; index < fields.length; index += 3) {
    const [path = '', name, value] = fields.slice(index, index + 3);
    const known = NAMES.find((one) => one === name);
    if (known) found.set(path, { ...found.get(path), [known]: value });
  }
  return found;
}

/** The value of an attribute that names something, such as a filter. */
export function nameIn(value: string | undefined): string | null {
  return value === undefined || value === 'set' || value === 'unset' ? null : value;
}

/** A line of an attributes file that speaks of exactly this path. Null when git would not read it. */
export function attributeLine(path: RawPath, attributes: Attributes): string | null {
  const pattern = path.replace(/[\\*?[]/g, '\\$&');
  const quoted = pattern.replace(
    /["\\\p{Cc}]/gu,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  const words = Object.entries(attributes).map(([name, value]) =>
    value === 'set' ? name : value === 'unset' ? `-${name}` : `${name}=${value}`,
  );
  const line = `"/${quoted}" ${words.join(' ')}\n`;
  return line.length > MAX_LINE_BYTES ? null : line;
}
