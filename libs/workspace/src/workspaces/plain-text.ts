import { StringDecoder } from 'node:string_decoder';
import { CountersignError, decodeUserFile, KnownValues, secretsInPlainText } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import { GitError, type Store } from '../git';
import { readBinaries } from '../git/looks-binary';
import { ENCRYPTS, filteredFiles, hasOwnFilters, MOST_BYTES } from './filtered-files';
import { submoduleVersions, type Versions } from './submodules/versions';

interface Look extends Versions {
  readonly from: string;
  readonly to: string;
  /** That of the outermost repository. */
  readonly topCommit: string;
}

/** Learns what would give a repository's encrypted files away. Any filter but that of Git LFS may be there to encrypt. */
export class PlainText {
  /** It only grows, since a workspace may hold an older version. */
  readonly secrets = new Set<string>();
  private readonly blobsRead = new Set<string>();
  private readonly looks = new LRUCache<string, Promise<string[]>>({ max: 2000 });
  private readonly submodules = new LRUCache<string, Versions[]>({ max: 2000, ttl: 60_000 });

  /**
   * From the files of a base, and those that a tree changes on it. Submodules count.
   * Gives the reason why nothing may be run or said about them, if there is one.
   */
  async learn(store: Store, topCommit: string, topTree?: string): Promise<CountersignError | null> {
    const top = { source: store.source, baseCommit: topCommit, tree: topTree };
    const tooLong: string[] = [];
    for (const versions of [top, ...(await this.submodulesOf(store, top))]) {
      const { source, baseCommit, tree } = versions;
      if (!(await hasOwnFilters(source))) continue;
      const look = (from: string, to: string): Promise<string[]> =>
        this.lookOnce(store, { ...versions, topCommit, from, to });
      tooLong.push(...(await look(store.objects.emptyTree, baseCommit)));
      if (tree !== undefined) tooLong.push(...(await look(baseCommit, tree)));
    }
    return tooLong[0] === undefined ? null : tooLongToMask(tooLong[0]);
  }

  private async submodulesOf(store: Store, top: Versions): Promise<Versions[]> {
    const key = `${(await top.source.config()).digest} ${top.baseCommit} ${top.tree ?? ''}`;
    const found = this.submodules.get(key) ?? (await submoduleVersions(store, top));
    this.submodules.set(key, found, { noUpdateTTL: true });
    return found;
  }

  private async lookOnce(store: Store, request: Look): Promise<string[]> {
    const key = `${(await request.source.config()).digest} ${request.from} ${request.to}`;
    const look = this.looks.get(key) ?? this.look(store, request);
    this.looks.set(key, look);
    return look.catch((error: unknown) => {
      this.looks.delete(key);
      throw error;
    });
  }

  /** Gives the files that are too long to learn. */
  private async look(store: Store, request: Look): Promise<string[]> {
    const isWanted = ({ blob }: { blob: string }): boolean => !this.blobsRead.has(blob);
    const files = await filteredFiles(store, { ...request, isWanted });
    const stored = await readBinaries(
      store.git,
      store.objects,
      files.map(({ blob }) => blob),
    );
    // A filter that has failed leaves the stored bytes, and is tried again on the next tree.
    const opened = files.filter(({ blob, content }) => !stored.get(blob)?.equals(content));
    const found = new Set<string>();
    const tooLong = new Map<string, string>();
    for (const { path, filter, blob, content } of opened) {
      const text = decodeUserFile(content);
      if (text.includes('\0')) continue;
      if (content.length >= MOST_BYTES && ENCRYPTS.test(filter)) {
        tooLong.set(blob, path);
        continue;
      }
      const own = new Set(secretsInPlainText(text));
      dropFoundIn(stored.get(blob)?.toString() ?? '', new KnownValues(own), own);
      for (const secret of own) if (!this.secrets.has(secret)) found.add(secret);
    }
    if (found.size > 0) await dropPublic(store, new Set([request.topCommit, request.baseCommit]), found);
    for (const secret of found) this.secrets.add(secret);
    for (const { blob } of opened) if (!tooLong.has(blob)) this.blobsRead.add(blob);
    return [...tooLong.values()];
  }
}

function tooLongToMask(path: string): CountersignError {
  return new CountersignError(
    'LIMIT',
    `The encrypted file ${path} holds ${MOST_BYTES / 1e6} MB of text or more, which is too much to keep out of output and messages. ` +
      'Split or compress it, or lock the repository.',
  );
}

/** What the base also has in the clear, as it may have `apiVersion: v1`, is no secret, and must stay readable there. */
async function dropPublic(store: Store, bases: Set<string>, secrets: Set<string>): Promise<void> {
  const known = new KnownValues(secrets);
  const decoder = new StringDecoder();
  let rest = '';
  await store.git
    .stream(['grep', '-I', '-h', '-e', '', ...bases], (chunk) => {
      const text = decoder.write(chunk);
      const linesEnd = text.lastIndexOf('\n') + 1;
      if (linesEnd > 0) dropFoundIn(rest + text.slice(0, linesEnd), known, secrets);
      rest = (linesEnd > 0 ? '' : rest) + text.slice(linesEnd);
    })
    .catch((error: unknown) => {
      const hasNoText = error instanceof GitError && error.exitCode === 1;
      if (!hasNoText) throw error;
    });
}

function dropFoundIn(text: string, known: KnownValues, secrets: Set<string>): void {
  for (const { start, end } of known.spansIn(text)) secrets.delete(text.slice(start, end));
}
