import { StringDecoder } from 'node:string_decoder';
import { decodeUserFile, KnownValues, secretsInPlainText } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import { GitError, type Store } from '../git';
import { readBinaries } from '../git/looks-binary';
import { filteredFiles, hasOwnFilters } from './filtered-files';

/** Learns what would give a repository's encrypted files away. Any filter but that of Git LFS may be there to encrypt. */
export class PlainText {
  /** It only grows, since a workspace may hold an older version. */
  readonly secrets = new Set<string>();
  private readonly blobsRead = new Set<string>();
  private readonly looks = new LRUCache<string, Promise<void>>({ max: 2000 });

  /** From the files of a base, and those that a tree changes on it. */
  async learn(store: Store, baseCommit: string, tree?: string): Promise<void> {
    if (!(await hasOwnFilters(store))) return;
    await this.lookOnce(store, baseCommit, store.objects.emptyTree, baseCommit);
    if (tree !== undefined) await this.lookOnce(store, baseCommit, baseCommit, tree);
  }

  private async lookOnce(store: Store, baseCommit: string, from: string, to: string): Promise<void> {
    const key = `${(await store.source.config()).digest} ${from} ${to}`;
    const look = this.looks.get(key) ?? this.look(store, baseCommit, from, to);
    this.looks.set(key, look);
    await look.catch((error: unknown) => {
      this.looks.delete(key);
      throw error;
    });
  }

  private async look(store: Store, baseCommit: string, from: string, to: string): Promise<void> {
    const isWanted = ({ blob }: { blob: string }): boolean => !this.blobsRead.has(blob);
    const files = await filteredFiles(store, { baseCommit, from, to, isWanted });
    const stored = await readBinaries(
      store.git,
      store.objects,
      files.map(({ blob }) => blob),
    );
    // A filter that has failed leaves the stored bytes, and is tried again on the next tree.
    const opened = files.filter(({ blob, content }) => !stored.get(blob)?.equals(content));
    const found = new Set<string>();
    for (const { blob, content } of opened) {
      const text = decodeUserFile(content);
      const own = new Set(text.includes('\0') ? [] : secretsInPlainText(text));
      dropFoundIn(stored.get(blob)?.toString() ?? '', new KnownValues(own), own);
      for (const secret of own) if (!this.secrets.has(secret)) found.add(secret);
    }
    if (found.size > 0) await dropPublic(store, baseCommit, found);
    for (const secret of found) this.secrets.add(secret);
    for (const { blob } of opened) this.blobsRead.add(blob);
  }
}

/** What the base also has in the clear, as it may have `apiVersion: v1`, is no secret, and must stay readable there. */
async function dropPublic(store: Store, baseCommit: string, secrets: Set<string>): Promise<void> {
  const known = new KnownValues(secrets);
  const decoder = new StringDecoder();
  let rest = '';
  await store.git
    .stream(['grep', '-I', '-h', '-e', '', baseCommit], (chunk) => {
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
