import { CountersignError, HOW_TO_ADD_A_FORGE, namesProtection } from '@countersign/core';
import { Mutex } from 'async-mutex';
import type { Git, GitResult, ObjectFormat, Store } from '../git';
import { baseRef, fetchInto, hasBase, TRANSFER_TIMEOUT_MS } from '../git/fetch';
import { RECEIPTS_REF, type ReceiptNotes } from '../receipts/receipt-notes';
import { busy, type Landing, type LandingResult } from './landing/landing';
import { pushLargeFiles } from './push-large-files';
import { type BranchUpdate, movedByUser, requireOwnBranch } from './put-branch';
import { Repository } from './repository';
import { branchName, branchRef, remoteGit } from './user-git';

const LISTING_TIMEOUT_MS = 60_000;
const SHA256_LENGTH = 64;

/**
 * A repository that is reached by URL. The store is its clone here: commits are made in it, and pushed by
 * compare-and-swap.
 */
export class RemoteRepository extends Repository {
  /** A fetch of the receipts would drop one that is not pushed yet. */
  private readonly notes = new Mutex();

  private constructor(
    private readonly store: Store,
    private readonly url: string,
  ) {
    super(store.directory, remoteGit(store.directory, { GIT_DIR: store.directory }));
  }

  static async over(store: Store, url: string): Promise<RemoteRepository> {
    const known = await store.git.attempt(['config', 'remote.origin.url']);
    if (known.stdout.toString().trim() !== url) await store.git.bytes(['config', 'remote.origin.url', url]);
    return new RemoteRepository(store, url);
  }

  /** What is needed to add it, read without a clone. */
  static async probe(
    url: string,
    branch?: string | null,
  ): Promise<{ objectFormat: ObjectFormat; branch: string }> {
    const refs = await listRefs(remoteGit('/'), url, ['HEAD', 'refs/heads/*']);
    const chosen = branch ?? branchName(refs.defaultRef ?? 'main');
    const tip = refs.tips.get(branchRef(chosen));
    if (tip === undefined) throw noSuchBranch(url, chosen);
    return { objectFormat: tip.length === SHA256_LENGTH ? 'sha256' : 'sha1', branch: chosen };
  }

  override async head(branch: string): Promise<string> {
    const tip = await this.tipOrNull(branch);
    if (tip === null) throw noSuchBranch(this.url, branch);
    return tip;
  }

  override async copyCommit(_store: Store, commit: string): Promise<void> {
    if (await hasBase(this.git, commit)) return;
    const failure = await this.fetch(`+${commit}:${baseRef(commit)}`);
    // Another fetch of the same commit may have won the ref's lock.
    if (!(await hasBase(this.git, commit))) throw unreachable(this.url, failure);
  }

  override async putBranch({ branch, commit, expected }: BranchUpdate): Promise<void> {
    requireOwnBranch(branch);
    const result = await this.push(commit, branchRef(branch), expected);
    if (result.exitCode === 0) return;
    const tip = await this.tipOrNull(branch);
    if (tip !== commit) throw tip === expected ? unreachable(this.url, result) : movedByUser(branch);
  }

  override async land(landing: Landing): Promise<LandingResult> {
    const { branch, from, to } = landing;
    const { exitCode, stderr } = await this.push(to, branchRef(branch), from);
    if (exitCode === 0) return { outcome: 'landed' };
    const tip = await this.tipOrNull(branch);
    if (tip === from) {
      const isProtected = namesProtection(stderr);
      return busy(
        `${this.url} refused the push to ${branch}${isProtected ? ', which is protected' : ''}: ${stderr.trim()}`,
        isProtected
          ? `${HOW_TO_ADD_A_FORGE} Or let its git user push to that branch. Then land again.`
          : 'Let Countersign’s git user push to that branch, then land again.',
      );
    }
    return { outcome: tip !== null && (await this.contains(tip, to)) ? 'landed' : 'moved' };
  }

  /** Pushes again. The first push may still be on its way, and then both have the same effect. */
  override async recoverLanding(landing: Landing): Promise<'landed' | 'not-landed'> {
    return (await this.land(landing)).outcome === 'landed' ? 'landed' : 'not-landed';
  }

  override receipts(): Promise<ReceiptNotes> {
    return this.notes.runExclusive(() => this.fetchReceipts());
  }

  override writeReceipt(commit: string, envelope: string): Promise<void> {
    return this.notes.runExclusive(async () => {
      await (await this.fetchReceipts()).write(commit, envelope);
      const result = await this.push(RECEIPTS_REF, RECEIPTS_REF);
      if (result.exitCode !== 0) throw unreachable(this.url, result);
    });
  }

  private async fetchReceipts(): Promise<ReceiptNotes> {
    // As a pattern, it is no error that there is no receipt yet.
    const result = await this.fetch(`+${RECEIPTS_REF}*:${RECEIPTS_REF}*`);
    if (result.exitCode !== 0) throw unreachable(this.url, result);
    return super.receipts();
  }

  private async contains(tip: string, commit: string): Promise<boolean> {
    await this.copyCommit(this.store, tip);
    return (await this.git.attempt(['merge-base', '--is-ancestor', commit, tip])).exitCode === 0;
  }

  private async tipOrNull(branch: string): Promise<string | null> {
    if (branch.includes('\0')) return null;
    return (await listRefs(this.git, this.url, [branchRef(branch)])).tips.get(branchRef(branch)) ?? null;
  }

  private fetch(refspec: string): Promise<GitResult> {
    return fetchInto(this.store, { url: this.url, gitDirectory: null }, ['--no-prune'], [refspec]);
  }

  /** With `expected`, it succeeds only while the ref is there; null means that it must not exist. */
  private async push(source: string, ref: string, expected?: string | null): Promise<GitResult> {
    const uploaded =
      source === RECEIPTS_REF ? null : await pushLargeFiles(this.git, this.store, source, 'origin');
    if (uploaded && uploaded.exitCode !== 0) return uploaded;
    const condition = expected === undefined ? [] : [`--force-with-lease=${ref}:${expected ?? ''}`];
    const args = ['push', '--quiet', '--no-follow-tags', ...condition, '--', this.url, `${source}:${ref}`];
    return this.git.attempt(args, { timeoutMs: TRANSFER_TIMEOUT_MS });
  }
}

async function listRefs(
  git: Git,
  url: string,
  patterns: readonly string[],
): Promise<{ tips: Map<string, string>; defaultRef: string | undefined }> {
  const result = await git.attempt(['ls-remote', '--symref', '--', url, ...patterns], {
    timeoutMs: LISTING_TIMEOUT_MS,
  });
  if (result.exitCode !== 0) throw unreachable(url, result);
  const listing = result.stdout.toString();
  const tips = [...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)].map(
    ([, id = '', ref = '']) => [ref, id] as const,
  );
  return { tips: new Map(tips), defaultRef: /^ref: (.+)\tHEAD$/m.exec(listing)?.[1] };
}

function unreachable(url: string, { stderr }: GitResult): CountersignError {
  return new CountersignError(
    'UNAVAILABLE',
    `Git failed on ${url}: ${stderr.trim()}\nCheck that \`git ls-remote\` works on it, with no prompt, wherever Countersign runs.`,
  );
}

function noSuchBranch(url: string, branch: string): CountersignError {
  return new CountersignError(
    'NOT_FOUND',
    `${url} has no commit on a branch named ${branch}. Push one, or choose another target branch.`,
  );
}
