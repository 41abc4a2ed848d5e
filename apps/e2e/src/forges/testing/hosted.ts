import { createRepository, type Repository } from '../../harness';

/** `bot` is whose token Countersign has. `visitor` may only read. */
export type Who = 'keeper' | 'reviewer' | 'visitor' | 'bot';

interface Protection {
  /** Besides `countersign`. */
  checks?: string[];
  approvals?: number;
}

export interface HostingOptions {
  files?: Record<string, string>;
  /** Null leaves main unprotected. */
  protection?: Protection | null;
  styles?: ('squash' | 'rebase' | 'merge')[];
}

/** A forge that tests can fill. The real Gitea and both fakes have this shape. */
export interface TestForge {
  readonly kind: string;
  readonly url: string;
  readonly token: string;
  /** The most items that it puts on a page. */
  readonly pageSize: number;
  host(options?: HostingOptions): Promise<Hosted>;
  stop(): Promise<void>;
}

const RULES = "checks:\n  test: '! grep -l broken *.txt'\n";
const FILES = { 'countersign.yml': RULES, 'a.txt': 'one\ntwo\nthree\n' };

export const WITH_INTAKE = { 'countersign.yml': `${RULES}intake: { label: countersign }\n` };

/** A repository on a forge, as people other than Countersign see and use it. */
export abstract class Hosted {
  /** A teammate's clone. Its user may push anywhere. */
  readonly teammate: Repository;

  constructor(
    readonly path: string,
    /** With which `teammate` reaches it. */
    readonly gitUrl: string,
    files: Record<string, string> = {},
  ) {
    this.teammate = createRepository({ ...FILES, ...files });
    this.teammate.git('remote', 'add', 'origin', gitUrl);
  }

  /** Makes `origin` of a clone this repository, as a user has it: with no credentials. */
  abstract connect(clone: Repository): void;
  abstract pulls(): Promise<{ number: number; state: string; head: string; body: string }[]>;
  abstract report(
    commit: string,
    name: string,
    state: 'pending' | 'success' | 'failure',
    log?: string,
  ): Promise<void>;
  abstract statusOf(commit: string): Promise<string | undefined>;
  abstract approve(number: number, who: Who): Promise<void>;
  abstract commentOnLine(number: number, who: Who, path: string, line: number, body: string): Promise<void>;
  abstract lineComments(number: number): Promise<{ who: string; body: string }[]>;
  /** As an admin does, past any protection. */
  abstract merge(number: number, style: 'squash' | 'rebase' | 'merge'): Promise<void>;
  abstract openIssue(who: Who, title: string, body: string): Promise<number>;
  abstract label(number: number, who: Who): Promise<void>;
  abstract comment(number: number, who: Who, body: string): Promise<void>;
  abstract issue(number: number): Promise<{ isOpen: boolean; comments: { who: string; body: string }[] }>;

  /** A fresh clone, with the receipts. */
  clone(): Repository {
    const clone = createRepository();
    clone.git(
      'fetch',
      '--quiet',
      this.gitUrl,
      '+refs/heads/*:refs/remotes/origin/*',
      '+refs/notes/*:refs/notes/*',
    );
    clone.git('reset', '--quiet', '--hard', 'origin/main');
    this.connect(clone);
    return clone;
  }

  tip(branch: string): string {
    return this.teammate.git('ls-remote', 'origin', `refs/heads/${branch}`).split('\t')[0];
  }

  push(branch: string, files: Record<string, string>): string {
    this.teammate.git('fetch', '--quiet', 'origin', branch);
    this.teammate.git('checkout', '--quiet', '--force', '--detach', 'FETCH_HEAD');
    const commit = this.teammate.commit(`Change ${Object.keys(files).join(', ')}`, files);
    this.teammate.git('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
    return commit;
  }
}

export function forgeSettings({ kind, url }: TestForge, more = {}) {
  return { kind, url, tokenEnv: `${kind.toUpperCase()}_ACCESS`, poll: '500ms', ...more };
}

/** It mends b.txt when a pull request has sent it back, and tells whether it can see a forge's token. */
export const AGENT = {
  command: [
    'sh',
    '-c',
    `if grep -q 'pull request needs'; then echo mended >> b.txt; else echo first > b.txt; fi; echo "Done. Tokens: $(env | grep -c _ACCESS=)"`,
  ],
};

export function countersignOptions(forges: TestForge[], more = {}) {
  return {
    settings: {
      agents: { developer: AGENT },
      forges: Object.fromEntries(forges.map((forge) => [forge.kind, forgeSettings(forge, more)])),
    },
    env: Object.fromEntries(forges.map((forge) => [forgeSettings(forge).tokenEnv, forge.token])),
  };
}
