import type { Store } from '../git';
import { rawFields, rawInput } from '../git/raw-path';
import { type Difference, differences } from '../git/trees';

/** What a commit did to its first parent. */
export interface Change {
  commit: string;
  files: Difference[];
}

/** A longer file that has changed again is not searched for lines. */
const MOST_BYTES = 1_000_000;
const RENAMES = ['diff-tree', '-r', '-z', '--name-status', '--find-renames=30%', '--diff-filter=R'];

/** Finds changes that later commits have taken out by hand, with no revert to say so. */
export class Removals {
  constructor(private readonly store: Pick<Store, 'git' | 'objects'>) {}

  async changeOf(commit: string): Promise<Change> {
    return { commit, files: await differences(this.store.git, `${commit}^`, commit) };
  }

  /** The commits of which `head` has nothing left: no file or line that one added, and all that it deleted is back. */
  async among(changes: readonly Change[], head: string): Promise<string[]> {
    const paths = changes.flatMap(({ files }) => files.map(({ path }) => path));
    const present = await this.objectsAt(head, paths);
    const removed: string[] = [];
    for (const { commit, files } of changes) {
      const isUntouched = ({ path, after }: Difference): boolean => present.get(path)?.id === after?.id;
      if (files.length === 0 || files.some(isUntouched) || (await this.hasTrace(files, present))) continue;
      const missing = files.filter(({ path, after }) => after && !present.has(path));
      if (!(await this.hasMovedTrace(missing, commit, head))) removed.push(commit);
    }
    return removed;
  }

  private async hasMovedTrace(files: readonly Difference[], commit: string, head: string): Promise<boolean> {
    if (files.length === 0) return false;
    const fields = rawFields(await this.store.git.bytes([...RENAMES, commit, head]));
    const moves = new Map<string | undefined, string | undefined>();
    for (let index = 0; index < fields.length; index += 3) moves.set(fields[index + 1], fields[index + 2]);
    const moved = files.map((file) => ({ ...file, path: moves.get(file.path) ?? file.path }));
    const paths = moved.map(({ path }) => path);
    return this.hasTrace(moved, await this.objectsAt(head, paths));
  }

  private async hasTrace(files: readonly Difference[], present: Map<string, Present>): Promise<boolean> {
    for (const { path, before, after } of files) {
      const now = present.get(path);
      if (!now || !after || now.id === before?.id) continue;
      if (!before || !now.isSearchable || [before, after].some(({ mode }) => mode === '160000')) return true;
      const contents = await this.store.objects.read([before.id, after.id, now.id]);
      const [was, became, is] = [before, after, now].map(({ id }) => linesOf(contents.get(id)));
      if (!was || !became || !is) continue;
      if (keepsAny(was, became, is) || (await this.isRewritten(was, after.id, now.id))) return true;
    }
    return false;
  }

  /** Whether lines that the change added have given their place to new ones with at least half their words. */
  private async isRewritten(was: Set<string>, after: string, now: string): Promise<boolean> {
    const patch = await this.store.git.bytes(['diff', '--no-ext-diff', '--unified=0', after, now]);
    const [, ...hunks] = patch.toString('latin1').split(/^@@.*$/m);
    return hunks.some((hunk) => {
      const [gone, come] = [newWords(hunk, '-', was), newWords(hunk, '+', was)];
      return gone.size > 0 && [...gone].filter((word) => come.has(word)).length * 2 >= gone.size;
    });
  }

  /** One process for all paths, which are raw. */
  private async objectsAt(head: string, paths: readonly string[]): Promise<Map<string, Present>> {
    if (paths.length === 0) return new Map();
    const input = rawInput(paths.map((path) => `${head}:${path}`));
    const output = await this.store.git.bytes(['cat-file', '--batch-check', '-z'], { input });
    // Git repeats a name that it cannot find, line breaks and all.
    const lines = output.toString('latin1').split('\n');
    const found = new Map<string, Present>();
    let next = 0;
    for (const path of paths) {
      const [, id, type, size] = /^([0-9a-f]+) (\w+) ?(\d*)$/.exec(lines[next] ?? '') ?? [];
      if (id) found.set(path, { id, isSearchable: type === 'blob' && Number(size) <= MOST_BYTES });
      next += id ? 1 : path.split('\n').length;
    }
    return found;
  }
}

interface Present {
  id: string;
  isSearchable: boolean;
}

/** Indentation does not count, so that a formatter removes nothing. */
function linesOf(content: Buffer | undefined): Set<string> {
  return new Set(
    content
      ?.toString('latin1')
      .split('\n')
      .map((line) => line.trim()),
  );
}

/** Of the lines on one side of a hunk that were not there before the change. */
function newWords(hunk: string, sign: '+' | '-', was: Set<string>): Set<string> {
  const lines = hunk.split('\n').filter((line) => line.startsWith(sign) && !was.has(line.slice(1).trim()));
  return new Set(lines.join(' ').match(/[\w\x80-\xff]+/g));
}

/** A change that only moved or repeated lines cannot be told by them, and so counts as kept. */
function keepsAny(was: Set<string>, became: Set<string>, is: Set<string>): boolean {
  const telling = [...was, ...became].filter((line) => /\w/.test(line) && was.has(line) !== became.has(line));
  return telling.length === 0 || telling.some((line) => is.has(line) === became.has(line));
}
