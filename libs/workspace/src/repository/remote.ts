import { CountersignError, parseRemoteAddress, type RemoteAddress, truncate } from '@countersign/core';
import type { Git, GitEnvironment, GitResult, Store } from '../git';
import { FETCH, TRANSFER_TIMEOUT_MS } from '../git/fetch';
import { ReceiptNotes, RECEIPTS_REF } from '../receipts/receipt-notes';
import { pushLargeFiles } from './push-large-files';
import { resolveSshHost } from './ssh-host';
import { branchRef, remoteGit, SYNCED, textOrNull } from './user-git';

const LISTING_TIMEOUT_MS = 60_000;
const RECEIPT_ATTEMPTS = 5;
const URL_CREDENTIALS = /^(https?:\/\/)[^/]*@/i;

/** `moved`: the branch is not where it was expected. `refused` has what git and the remote said. */
export type PushResult = 'pushed' | 'moved' | { refused: string };

/** One of a repository's remotes, reached under the user's own configuration. No local branch moves. */
export class Remote {
  private readonly git: Git;

  /** `location` is what git is given: the name, or the URL where pushes have one of their own. */
  private constructor(
    private readonly root: string,
    readonly location: string,
    private readonly configuredUrl: string,
    env: GitEnvironment = {},
  ) {
    this.git = remoteGit(root, env);
  }

  /** The one that the branch tracks, or else origin, and the name of the one that git would push work to. */
  static async ofBranch(root: string, branch: string): Promise<{ remote: Remote; pushTo: string } | null> {
    const config = await remoteConfig(root);
    const isRemote = (name: string | undefined): name is string => config.has(`remote.${name ?? ''}.url`);
    const name = [config.get(`branch.${branch}.remote`), 'origin'].find(isRemote);
    if (name === undefined) return null;
    const chosen = [config.get(`branch.${branch}.pushremote`), config.get('remote.pushdefault'), 'origin'];
    const remote = new Remote(root, name, config.get(`remote.${name}.url`) ?? '');
    return { remote, pushTo: chosen.find(isRemote) ?? name };
  }

  static async forPushing(root: string, name: string): Promise<Remote> {
    const config = await remoteConfig(root);
    const [url, pushUrl] = [config.get(`remote.${name}.url`), config.get(`remote.${name}.pushurl`)];
    if (url !== undefined) return new Remote(root, pushUrl ?? name, pushUrl ?? url);
    const message = `${root} has no remote named "${truncate(name, 60)}". Add it with \`git remote add\`.`;
    throw new CountersignError('BAD_INPUT', message);
  }

  /** Fit to show. */
  get url(): string {
    return this.configuredUrl.replace(URL_CREDENTIALS, '$1');
  }

  get hasCredentials(): boolean {
    return Boolean(URL.parse(this.configuredUrl)?.password);
  }

  with(env: GitEnvironment): Remote {
    return new Remote(this.root, this.location, this.configuredUrl, env);
  }

  /** Each reading of where it is: as it is written, after `insteadOf`, and with an SSH alias resolved. */
  async *addresses(): AsyncGenerator<RemoteAddress> {
    const written = parseRemoteAddress(this.configuredUrl);
    if (written) yield written;
    const used = parseRemoteAddress(await this.git.text(['ls-remote', '--get-url', '--', this.location]));
    if (used) yield used;
    if (used?.origin === null) yield { ...used, host: await resolveSshHost(this.git, used.host) };
  }

  async requireBranchName(branch: string): Promise<void> {
    if (
      !branch.includes('\0') &&
      (await textOrNull(this.git, ['check-ref-format', branchRef(branch)])) !== null
    )
      return;
    throw new CountersignError(
      'BAD_INPUT',
      `"${truncate(branch, 60)}" cannot name a branch. Choose another.`,
    );
  }

  tip(branch: string): Promise<string | null> {
    return this.tipOf(branchRef(branch));
  }

  /** Brings the objects, and writes no ref. */
  async fetch(commit: string): Promise<void> {
    const args = [...SYNCED, ...FETCH, '--no-auto-gc', '--refmap=', '--', this.location, commit];
    this.require(await this.git.attempt(args, { timeoutMs: TRANSFER_TIMEOUT_MS }));
  }

  /** Call it before `push`, so that no pointer of Git LFS arrives without its object. */
  async pushLargeFiles(store: Store, commit: string): Promise<void> {
    const { exitCode, stderr } = await pushLargeFiles(this.git, store, commit, this.location);
    if (exitCode === 0) return;
    throw new CountersignError(
      'UNAVAILABLE',
      `Git LFS could not upload to ${this.url}, so nothing was pushed: ${stderr.trim()}\n` +
        'Check that `git lfs push` works, with no prompt, wherever Countersign runs.',
    );
  }

  /** Without `replacing` it only moves the branch forward. With it, it replaces exactly that commit, or with null, none. */
  async push(commit: string, branch: string, replacing?: string | null): Promise<PushResult> {
    const lease =
      replacing === undefined ? [] : [`--force-with-lease=${branchRef(branch)}:${replacing ?? ''}`];
    const result = await this.send(`${commit}:${branchRef(branch)}`, lease);
    if (result.exitCode === 0) return 'pushed';
    const tip = await this.tip(branch);
    if (tip === commit) return 'pushed';
    const isRejected = /^!.*\[rejected\]/m.test(result.stdout.toString());
    if (isRejected || (replacing !== undefined && tip !== replacing)) return 'moved';
    return { refused: result.stderr.replace(/\s+/g, ' ').trim() };
  }

  /** Merges the remote's receipts with ours and the `added` one, and pushes them. Calls must take turns with other writers. */
  async shareReceipts(added?: { commit: string; envelope: string }): Promise<void> {
    const notes = new ReceiptNotes(this.root);
    for (let attempt = 1; ; attempt++) {
      const theirs = await this.tipOf(RECEIPTS_REF);
      if (theirs !== null && theirs !== (await notes.tip())) {
        await this.fetch(theirs);
        await notes.merge(theirs);
      }
      const ours = added
        ? await notes.write(added.commit, added.envelope).then(() => notes.tip())
        : await notes.tip();
      if (ours === null || (ours === theirs && !added)) return;
      // Hooks are for branches: one that runs the tests would run them again.
      const result = await this.send(`${ours}:${RECEIPTS_REF}`, ['--no-verify']);
      const isShared = result.exitCode === 0 && (!added || (await notes.read(added.commit)) !== null);
      if (isShared) return;
      if (attempt === RECEIPT_ATTEMPTS) throw this.unreachable(result);
    }
  }

  private send(refspec: string, options: readonly string[]): Promise<GitResult> {
    const args = ['push', '--porcelain', '--no-follow-tags', '--recurse-submodules=no', ...options];
    return this.git.attempt([...args, '--', this.location, refspec], { timeoutMs: TRANSFER_TIMEOUT_MS });
  }

  private async tipOf(ref: string): Promise<string | null> {
    const result = await this.git.attempt(['ls-remote', '--', this.location, ref], {
      timeoutMs: LISTING_TIMEOUT_MS,
    });
    const lines = this.require(result).stdout.toString().split('\n');
    return lines.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0] ?? null;
  }

  private require(result: GitResult): GitResult {
    if (result.exitCode !== 0) throw this.unreachable(result);
    return result;
  }

  private unreachable({ stderr }: GitResult): CountersignError {
    const message = `Git failed on ${this.url}: ${stderr.trim()}\nCheck that \`git ls-remote\` works on it, with no prompt, wherever Countersign runs.`;
    return new CountersignError('UNAVAILABLE', message);
  }
}

/** Of a remote's several URLs the first counts, and of anything else the last. */
async function remoteConfig(root: string): Promise<Map<string, string>> {
  const listing = await textOrNull(remoteGit(root), [
    'config',
    '-z',
    '--get-regexp',
    String.raw`^(remote|branch)\.`,
  ]);
  const config = new Map<string, string>();
  for (const [, key = '', value = ''] of (listing ?? '').matchAll(/([^\n\0]+)\n([^\0]*)\0/g))
    if (!(key.endsWith('url') && config.has(key))) config.set(key, value);
  return config;
}
