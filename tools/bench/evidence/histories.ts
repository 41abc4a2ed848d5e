import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Product, Project } from '../product.ts';
import { judge, writeFiles, type Judgement } from './judge.ts';
import { FOLDER, TOOLS } from './results.ts';

export interface History {
  repository: string;
  /** Commits are counted back from here. */
  revision: string;
  /** This commit and those before it do not run on today's tools. */
  tooOld?: string;
  check: string;
  source: RegExp;
  tests: RegExp;
  /** A line that opens a function. */
  opening: RegExp;
  /** Untested code: a function for the end of a file, and a branch and a statement for the start of a function. */
  plants: readonly [string, string, string];
}

export const HISTORIES: readonly History[] = [
  {
    repository: 'jshttp/cookie',
    revision: 'd19eaa1a2bb9ca43ac0951edd852ba4e88e410e0',
    tooOld: '6e5b36be',
    check: `NODE_PATH="${TOOLS}/lib/node_modules" npm test`,
    source: /^index\.js$/,
    tests: /^test\/.*\.js$/,
    opening: /^function \w+ ?\(.*\{$/,
    plants: [
      '\nfunction shorten (text, size) {\n  return text.slice(0, size) + ellipsis()\n}',
      "if (arguments.length > 9) {\n  throw new RangeError('too many arguments')\n}",
      "process.emit('used', arguments.length)",
    ],
  },
  {
    repository: 'keleshev/schema',
    revision: '310a1239b62f500284ce3bd91b7dabf70467f23e',
    check: 'python3 -m pytest -q --assert=plain --tb=native test_schema.py',
    source: /^schema(\/__init__)?\.py$/,
    tests: /^test_schema\.py$/,
    opening: /^ *def \w+\(.*:$/,
    plants: [
      '\n\ndef shorten(text, size):\n    return text[:size] + ellipsis()',
      'if globals().get("FROZEN"):\n    raise RuntimeError("frozen")',
      'globals()["LAST_USE"] = id(locals())',
    ],
  },
  {
    repository: 'dustin/go-humanize',
    revision: '4d1d9082551ec085912e7d2253a33ae547fca000',
    // Its older commits have no go.mod, and are from before vet ran with the tests.
    check: 'GO111MODULE=auto go test -vet=off ./...',
    source: /(?<!_test)\.go$/,
    tests: /_test\.go$/,
    opening: /^func .*\{$/,
    plants: [
      '\nfunc shorten(text string, size int) string {\n\treturn text[:size] + "..."\n}',
      'if frozen := false; frozen {\n\tpanic("frozen")\n}',
      'defer print("")',
    ],
  },
];

export interface Commit {
  id: string;
  subject: string;
  paths: string[];
}

/** Plays a real repository's commits as sessions, each on its own parent. */
export class Replay {
  private readonly clone: string;
  private readonly product: Product;
  private readonly history: History;
  private readonly rules: string;
  private project: Project | undefined;

  constructor(product: Product, history: History, rules: object) {
    this.product = product;
    this.history = history;
    this.rules = JSON.stringify({ checks: { test: history.check }, ...rules });
    this.clone = path.join(FOLDER, `${history.repository}.git`);
    if (!existsSync(this.clone))
      execFileSync('git', [
        'clone',
        '--bare',
        '--quiet',
        `https://github.com/${history.repository}.git`,
        this.clone,
      ]);
  }

  /** Newest first. A merge stands for all that it brought. */
  commits(): Commit[] {
    const log = this.git(
      'log',
      '--first-parent',
      '--min-parents=1',
      '-m',
      '--name-only',
      '--format=%x00%H %s',
      this.history.revision,
      ...(this.history.tooOld ? [`^${this.history.tooOld}`] : []),
    );
    return log
      .split('\0')
      .slice(1)
      .map((entry) => {
        const [heading = '', ...paths] = entry.split('\n').filter(Boolean);
        return { id: heading.slice(0, 40), subject: heading.slice(41), paths };
      });
  }

  git(...args: string[]): string {
    return execFileSync('git', ['-C', this.clone, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  }

  /** `more`: files to write after the commit's own changes. */
  async judge({ id }: Commit, more: Record<string, string> = {}): Promise<Judgement> {
    const isNew = !this.project;
    const project = (this.project ??= await this.product.addProject({ 'countersign.yml': this.rules }));
    const git = (...args: string[]): void => this.product.git(project.path, ...args);
    if (isNew) git('fetch', '--quiet', this.clone, this.history.revision);
    git('read-tree', '--reset', '-u', `${id}^`);
    writeFiles(project.path, { 'countersign.yml': this.rules });
    git('add', 'countersign.yml');
    git('commit', '--quiet', '--allow-empty', '--message', `Before ${id}`);
    return judge(this.product, project.id, (cwd) => {
      execFileSync('git', ['apply', '--whitespace=nowarn'], {
        cwd,
        input: this.git('diff', '--binary', `${id}^`, id),
      });
      writeFiles(cwd, more);
    });
  }
}

/** An old commit may not run on today's tools, and then says nothing about flags. */
export function hasPassed({ validations }: Judgement): boolean {
  return validations.every(({ status, report }) => status === 'PASSED' && (report?.counts.passed ?? 0) > 0);
}
