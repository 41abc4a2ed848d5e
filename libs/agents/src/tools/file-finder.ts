import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, matchesAny, REDACTION_MASK, truncate, type Redactor } from '@countersign/core';
import { resolveInside, type Store } from '@countersign/workspace';

const LONGEST_PATTERN = 10_000;
const MOST_FILES = 500;
const MOST_MATCHES = 100;
const LONGEST_LINE = 240;
const MOST_GIT_OUTPUT = 32 * 1024 ** 2;
const SEARCH_TIMEOUT_MS = 30_000;

export interface FinderOptions {
  /** Its git-dir stands in for the checkout's own, whose configuration an agent can write. */
  store: Store;
  /** The project's folder in a checkout. */
  directory: string;
  subdirectory: string;
  isVisible: (file: string) => boolean;
  redactor: Redactor;
  signal: AbortSignal;
}

export interface FileSelection {
  path?: string | null;
  glob?: string | null;
}

export interface SearchQuery extends FileSelection {
  pattern: string;
  literal?: boolean | null;
  ignoreCase?: boolean | null;
}

/** Lists and searches the files of a checkout that git does not ignore. Links are not followed. */
export class FileFinder {
  constructor(private readonly options: FinderOptions) {}

  async list(selection: FileSelection): Promise<string> {
    const output = await this.git(['ls-files', '-z', '--others', '--exclude-standard'], selection);
    const files = output.split('\0').slice(0, -1).filter(this.selects(selection));
    if (files.length === 0) return 'No files.';
    const more = files.length - MOST_FILES;
    const note = more > 0 ? [`[${more} more. Narrow it down with "path" or "glob".]`] : [];
    return [...files.slice(0, MOST_FILES), ...note].join('\n');
  }

  async search(query: SearchQuery): Promise<string> {
    requireShort(query.pattern, 'pattern');
    const flags = [query.literal ? '-F' : '-P', ...(query.ignoreCase ? ['-i'] : [])];
    const limit = `--max-count=${MOST_MATCHES + 1}`;
    const output = await this.git(
      ['grep', '--untracked', '-znI', limit, ...flags, '-e', query.pattern],
      query,
    );
    const isSelected = this.selects(query);
    const redactedFiles = new Map<string, string>();
    const lines: string[] = [];
    for (const [, file = '', number = '', line = ''] of output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)) {
      if (!isSelected(file)) continue;
      if (lines.length === MOST_MATCHES) {
        lines.push('[There are more. Narrow it down with "pattern", "path" or "glob".]');
        break;
      }
      const whole = redactedFiles.get(file) ?? (await this.redactedFile(file));
      redactedFiles.set(file, whole);
      const redacted = this.options.redactor.redact(line);
      // A line from the middle of a private key does not look like a secret by itself.
      const shown = whole.includes(redacted) ? truncate(redacted.trimEnd(), LONGEST_LINE) : REDACTION_MASK;
      lines.push(`${file}:${number}: ${shown}`);
    }
    return lines.length > 0 ? lines.join('\n') : 'No matches.';
  }

  private async redactedFile(file: string): Promise<string> {
    return this.options.redactor.redact(await readFile(path.join(this.options.directory, file), 'utf8'));
  }

  private selects({ glob }: FileSelection): (file: string) => boolean {
    requireShort(glob ?? '', 'glob');
    const globs = glob ? [glob, ...(glob.includes('/') ? [] : [`**/${glob}`])] : null;
    return (file) => (globs === null || matchesAny(globs, file)) && this.options.isVisible(file);
  }

  private async git(args: readonly string[], selection: FileSelection): Promise<string> {
    const { store, subdirectory } = this.options;
    const directory = await resolveInside(this.options.directory, '');
    const target = await resolveInside(directory, selection.path ?? '');
    await stat(target).catch((cause: unknown) => {
      const message = `${selection.path ?? ''} does not exist. Leave out "path" to look at the whole project.`;
      throw new CountersignError('NOT_FOUND', message, { cause });
    });
    const root = path.join(directory, path.relative(path.join('/', subdirectory), '/'));
    const child = store.git.spawn(['-C', directory, ...args, '--', path.relative(directory, target) || '.'], {
      GIT_WORK_TREE: root,
      // With no index every file counts as untracked, so what is on disk is what is found.
      GIT_INDEX_FILE: path.join(store.directory, 'no-index'),
      GIT_LITERAL_PATHSPECS: '1',
    });
    const text = { stdout: '', stderr: '' };
    const stop = (): void => void child.kill();
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (chunk: string) => {
        text[stream] += chunk;
        if (text[stream].length > MOST_GIT_OUTPUT) stop();
      });
    }
    const signal = AbortSignal.any([this.options.signal, AbortSignal.timeout(SEARCH_TIMEOUT_MS)]);
    signal.addEventListener('abort', stop);
    const exitCode = await new Promise<number | null>((resolve, reject) => {
      child.on('error', reject).on('close', resolve);
    }).finally(() => signal.removeEventListener('abort', stop));
    if (exitCode === null) {
      throw new CountersignError('LIMIT', 'It took too long or found too much. Narrow it down with "path".');
    }
    if (exitCode <= 1) return text.stdout;
    const cause = text.stderr.replace(/^fatal: /, '').trim();
    throw new CountersignError(
      'BAD_INPUT',
      `The search failed: ${cause}. Correct the pattern, or set "literal".`,
    );
  }
}

function requireShort(pattern: string, name: string): void {
  if (pattern.length <= LONGEST_PATTERN) return;
  throw new CountersignError(
    'LIMIT',
    `The ${name} is over the limit of ${LONGEST_PATTERN} characters. Shorten it.`,
  );
}
