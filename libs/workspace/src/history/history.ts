import { CountersignError, SESSION_TRAILER, type BranchCommit } from '@countersign/core';
import { GitError, type Git, type Store } from '../git';
import { textOrNull, userGit } from '../repository/user-git';

export interface CommitSummary {
  id: string;
  tree: string;
  author: string;
  authoredAt: Date;
  subject: string;
  /** From its trailer, which a rebase keeps. */
  sessionId: string | null;
}

export interface BlamedLine {
  /** Null for a line that is not committed. */
  commit: string | null;
  /** The file's name in that commit. */
  originalPath: string;
  text: string;
}

const FORMAT = `%H%x00%T%x00%an%x00%aI%x00%s%x00%(trailers:key=${SESSION_TRAILER},valueonly,separator=%x20)`;
const FIELD_COUNT = 6;
/** The user's settings must not add to the output, or swap the objects that are read. */
const PLAIN = ['--no-replace-objects', '-c', 'log.showSignature=false', '-c', 'core.quotePath=false'];
const REVERTS = '^This reverts commit ';
const BLAME_HEADER = /^([0-9a-f]{40,64}) \d+ \d+/;

/** Reads commits and blame, from the user's repository or from our store. It changes nothing. */
export class History {
  private constructor(private readonly git: Git) {}

  static ofRepository(root: string): History {
    return new History(userGit(root));
  }

  static ofStore(store: Store): History {
    return new History(store.git);
  }

  /** A range's first-parent commits, newest first; or the one commit that is named. */
  async firstParents(range: string): Promise<CommitSummary[]> {
    try {
      return await this.log(['--first-parent', '--no-walk', '--end-of-options', range, '--']);
    } catch (cause) {
      if (!(cause instanceof GitError)) throw cause;
      const message = `Git does not know "${range}". Name a commit, or a range such as origin/main..HEAD.`;
      throw new CountersignError('BAD_INPUT', message, { cause });
    }
  }

  async commits(ids: readonly string[]): Promise<CommitSummary[]> {
    return ids.length === 0 ? [] : this.log(['--no-walk=unsorted', '--stdin'], ids.join('\n'));
  }

  /** The commits that `to` has and `from` lacks, without merges, each with the files that it changed. */
  async changesSince(from: string, to: string): Promise<{ commit: CommitSummary; paths: string[] }[]> {
    const commits = await this.log(['--no-merges', `${from}..${to}`, '--']);
    const input = commits.map(({ id }) => `${id}\n`).join('');
    const fields = await this.git.fields(
      ['diff-tree', '--stdin', '-r', '-z', '--no-renames', '--name-only'],
      { input },
    );
    const changes = new Map(commits.map((commit) => [commit.id, { commit, paths: new Array<string>() }]));
    let current: { paths: string[] } | undefined;
    for (const field of fields) {
      if (changes.has(field)) current = changes.get(field);
      else current?.paths.push(field);
    }
    return [...changes.values()];
  }

  /** The ids of the commits that `to` has and `from` lacks. */
  async idsBetween(from: string, to: string): Promise<string[]> {
    return (await this.log([`${from}..${to}`, '--'])).map(({ id }) => id);
  }

  /** Of the commits that `to` has and `from` lacks, those that name a session or revert a commit. Oldest first. */
  async landingsBetween(from: string, to: string): Promise<BranchCommit[]> {
    const only = [`--grep=${SESSION_TRAILER}: `, `--grep=${REVERTS}`, '--topo-order', '--reverse'];
    const log = [...PLAIN, 'log', '-z', '--no-notes', '--format=%H%n%B', ...only, `${from}..${to}`, '--'];
    return (await this.git.fields(log)).map((entry) => ({
      id: entry.slice(0, entry.indexOf('\n')),
      // A forge's squash can leave the trailer in the middle of the message.
      sessionId:
        [...entry.matchAll(new RegExp(`${SESSION_TRAILER}: ([0-9a-f-]{36})`, 'g'))].at(-1)?.[1] ?? null,
      reverts: new RegExp(`${REVERTS}([0-9a-f]{40,64})`, 'm').exec(entry)?.[1] ?? null,
    }));
  }

  async has(commit: string): Promise<boolean> {
    return (await this.git.attempt(['cat-file', '-e', commit])).exitCode === 0;
  }

  async hasAny(commits: readonly string[]): Promise<boolean> {
    const answers = await this.git.text(['cat-file', '--batch-check=%(objecttype)'], {
      input: commits.map((commit) => `${commit}\n`).join(''),
      env: { GIT_NO_LAZY_FETCH: '1' },
    });
    return answers.split('\n').includes('commit');
  }

  /** Null when they share no history. */
  mergeBase(one: string, other: string): Promise<string | null> {
    return textOrNull(this.git, ['merge-base', one, other]);
  }

  async areRelated(one: string, other: string): Promise<boolean> {
    return (await this.git.attempt(['merge-base', one, other])).exitCode === 0;
  }

  async contains(head: string, commit: string): Promise<boolean> {
    return (await this.git.attempt(['merge-base', '--is-ancestor', commit, head])).exitCode === 0;
  }

  /** Follows renames, and lines that were moved. Without a revision, the file is the working copy's. */
  async blame(path: string, { revision, line }: { revision?: string; line?: number }): Promise<BlamedLine[]> {
    const args = [...PLAIN, 'blame', '--line-porcelain', '-M', '-C', ...(line ? [`-L${line},${line}`] : [])];
    const { exitCode, stdout, stderr } = await this.git.attempt([
      ...args,
      ...(revision ? [revision] : []),
      '--',
      path,
    ]);
    if (exitCode !== 0) {
      const cause = stderr.replace(/^fatal: /, '').trim();
      throw new CountersignError(
        'BAD_INPUT',
        `Cannot trace ${path}: ${cause}. Name a line of a file that git tracks.`,
      );
    }
    return parseBlame(stdout.toString());
  }

  private async log(args: readonly string[], input?: string): Promise<CommitSummary[]> {
    const output = await this.git.bytes(
      [...PLAIN, 'log', '-z', '--no-notes', `--format=${FORMAT}`, ...args],
      { input },
    );
    const fields = output.toString().split('\0');
    return Array.from({ length: Math.floor(fields.length / FIELD_COUNT) }, (_, index) => {
      const [id = '', tree = '', author = '', date = '', subject = '', sessions = ''] = fields.slice(
        index * FIELD_COUNT,
        (index + 1) * FIELD_COUNT,
      );
      // Ours is added last, after anything that the message itself says.
      const sessionId = sessions.split(' ').findLast((word) => /^[0-9a-f-]{36}$/.test(word)) ?? null;
      return { id, tree, author, authoredAt: new Date(date), subject, sessionId };
    });
  }
}

function parseBlame(porcelain: string): BlamedLine[] {
  const lines: BlamedLine[] = [];
  let [commit, originalPath] = ['', ''];
  for (const row of porcelain.split('\n')) {
    if (row.startsWith('\t'))
      lines.push({ commit: /^0+$/.test(commit) ? null : commit, originalPath, text: row.slice(1) });
    else if (row.startsWith('filename ')) originalPath = row.slice('filename '.length);
    else commit = BLAME_HEADER.exec(row)?.[1] ?? commit;
  }
  return lines;
}
