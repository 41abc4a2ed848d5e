import { createFolder, Repository } from '../../harness';
import { Hosted, type HostingOptions, type Who } from './hosted';

export const PEOPLE: Record<Who, number> = { keeper: 1, reviewer: 2, visitor: 3, bot: 4 };

const PROTECTING_HOOK = `#!/bin/sh
while read -r old new ref; do
  if [ "$ref" = refs/heads/main ] && [ "$(git log -1 --format=%an "$new")" != Keeper ]; then
    echo 'error: GH006: Protected branch update failed for refs/heads/main.' >&2; exit 1
  fi
done
`;

export interface Note {
  id: number;
  who: Who;
  body: string;
  place?: { path: string; line: number };
  replyTo?: number;
}

export interface Pull {
  number: number;
  title: string;
  body: string;
  source: FakeRepository;
  branch: string;
  base: string;
  state: 'open' | 'closed' | 'merged';
  head: string;
  merged?: { commit: string; style: string };
  approvals: Who[];
  lineComments: Note[];
  /** `commit` is the merge that the queue tries. */
  queued?: { commit: string };
}

export interface Issue {
  number: number;
  who: Who;
  title: string;
  body: string;
  isOpen: boolean;
  labellings: { who: Who; at: string }[];
  comments: Note[];
  updatedAt: string;
  editedAt: string | null;
}

/** What both fakes keep of a repository. Its branches and merges are real git's. */
export class FakeRepository extends Hosted {
  readonly bare: Repository;
  readonly protection: HostingOptions['protection'];
  readonly styles: string[];
  readonly all: Pull[] = [];
  readonly issues: Issue[] = [];
  readonly statuses: { id: number; commit: string; name: string; state: string; log?: string }[] = [];
  hasQueue = false;
  botMayWrite = true;
  private lastId = 0;

  constructor(
    readonly id: number,
    path: string,
    readonly webUrl: string,
    { files, protection = {}, styles = ['squash', 'rebase', 'merge'] }: HostingOptions,
    parent?: FakeRepository,
  ) {
    super(path, createFolder('hosted'), files);
    this.protection = protection;
    this.styles = styles;
    this.bare = new Repository(this.gitUrl);
    this.bare.git('init', '--quiet', '--bare', '--initial-branch=main');
    this.bare.git('fetch', '--quiet', parent?.gitUrl ?? this.teammate.path, 'main:main');
    for (const repository of [this.bare, this.teammate]) {
      repository.git('config', 'user.name', 'Keeper');
      repository.git('config', 'user.email', 'keeper@example.com');
    }
    if (protection) this.bare.write('hooks/pre-receive', PROTECTING_HOOK);
  }

  nextId(): number {
    return ++this.lastId;
  }

  connect(clone: Repository, name = 'origin'): void {
    clone.git('remote', 'add', name, `${this.webUrl}.git`);
    clone.git('config', `url.${this.gitUrl}.insteadOf`, `${this.webUrl}.git`);
  }

  tipOrNull(branch: string): string | null {
    const ref = `refs/heads/${branch}`;
    return this.bare.exists(ref) ? this.bare.read(ref).trim() : null;
  }

  /** It follows its branch while it is open, and closes when that is deleted. */
  pull(number: number | string): Pull | undefined {
    const pull = this.all.find((one) => one.number === Number(number));
    const tip = pull?.state === 'open' ? pull.source.tipOrNull(pull.branch) : undefined;
    if (tip === null) pull.state = 'closed';
    if (tip && tip !== pull.head) {
      this.bare.git('fetch', '--quiet', pull.source.gitUrl, `+${tip}:refs/pull/${pull.number}/head`);
      Object.assign(pull, { head: tip, queued: undefined });
    }
    return pull;
  }

  /** Null when the branch is missing or has an open one. */
  open(values: Pick<Pull, 'title' | 'body' | 'source' | 'branch' | 'base'>): Pull | null {
    const isSame = ({ number, source, branch }: Pull) =>
      source === values.source && branch === values.branch && this.pull(number).state === 'open';
    if (this.all.some(isSame) || !values.source.tipOrNull(values.branch)) return null;
    const number = this.all.length + this.issues.length + 1;
    this.all.push({ ...values, number, state: 'open', head: '', approvals: [], lineComments: [] });
    return this.pull(number);
  }

  latestStatuses(commit: string) {
    return [
      ...new Map(this.statuses.filter((one) => one.commit === commit).map((one) => [one.name, one])).values(),
    ];
  }

  /** What the protection still lacks. */
  lacks({ head, approvals }: Pull): 'checks' | 'approvals' | null {
    if (!this.protection) return null;
    const passed = this.latestStatuses(head).filter(({ state }) => state === 'success');
    if (
      !['countersign', ...(this.protection.checks ?? [])].every((name) =>
        passed.some((one) => one.name === name),
      )
    )
      return 'checks';
    return approvals.filter((who) => who !== 'visitor').length < (this.protection.approvals ?? 0)
      ? 'approvals'
      : null;
  }

  /** No style keeps the head's id: even a rebase makes new commits. */
  mergeCommit({ head, base, title }: Pull, style: string, message = title): string {
    const { teammate: clone } = this;
    clone.git('fetch', '--quiet', 'origin', base, head);
    const target = this.tipOrNull(base);
    clone.git('checkout', '--quiet', '--force', '--detach', style === 'rebase' ? head : target);
    if (style === 'rebase') clone.git('rebase', '--quiet', '--force-rebase', target);
    else if (style === 'merge') clone.git('merge', '--quiet', '--no-ff', '-m', message, head);
    else {
      clone.git('merge', '--quiet', '--squash', head);
      clone.git('commit', '--quiet', '-m', message);
    }
    this.bare.git('fetch', '--quiet', clone.path, '+HEAD:refs/merging');
    return clone.git('rev-parse', 'HEAD');
  }

  complete(pull: Pull, style: string, commit: string): void {
    this.bare.git('update-ref', `refs/heads/${pull.base}`, commit);
    Object.assign(pull, { state: 'merged', merged: { commit, style }, queued: undefined });
  }

  issueAt(number: number | string): Issue | undefined {
    return this.issues.find((one) => one.number === Number(number));
  }

  async pulls() {
    return this.all.map(({ number }) => this.pull(number));
  }

  async report(commit, name, state, log?) {
    this.statuses.push({ id: this.nextId(), commit, name, state, log });
  }

  async statusOf(commit) {
    return this.latestStatuses(commit).find(({ name }) => name === 'countersign')?.state;
  }

  async approve(number, who) {
    this.pull(number).approvals.push(who);
  }

  async commentOnLine(number, who, path, line, body) {
    this.pull(number).lineComments.push({ id: this.nextId(), who, body, place: { path, line } });
  }

  async lineComments(number) {
    return this.pull(number).lineComments.map(({ who, body }) => ({ who, body }));
  }

  async merge(number, style) {
    const pull = this.pull(number);
    this.complete(pull, style, this.mergeCommit(pull, style));
  }

  async openIssue(who, title, body) {
    const [number, updatedAt] = [this.all.length + this.issues.length + 1, new Date().toISOString()];
    this.issues.push({
      number,
      who,
      title,
      body,
      isOpen: true,
      labellings: [],
      comments: [],
      updatedAt,
      editedAt: null,
    });
    return number;
  }

  async label(number, who) {
    const issue = this.issueAt(number);
    issue.updatedAt = new Date().toISOString();
    issue.labellings.push({ who, at: issue.updatedAt });
  }

  async comment(number, who, body) {
    this.issueAt(number).comments.push({ id: this.nextId(), who, body });
  }

  async issue(number) {
    const { isOpen, comments } = this.issueAt(number);
    return { isOpen, comments: comments.map(({ who, body }) => ({ who, body })) };
  }
}
