import type { KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import {
  CountersignError,
  decodeUserFile,
  matchStatement,
  messageOf,
  type ReceiptStatus,
  type ReceiptStatement,
} from '@countersign/core';
import {
  DataFolder,
  History,
  openEnvelope,
  ownPublicKey,
  parsePublicKeys,
  ReceiptNotes,
  Repository,
} from '@countersign/workspace';

export interface CheckedCommit {
  commit: string;
  subject: string;
  sessionId: string | null;
  status: ReceiptStatus;
  /** Set when the signature is good. */
  statement: ReceiptStatement | null;
  /** Set when it has no receipt of its own, and that of this later commit of the same pull request names it. */
  mergedWith?: string;
}

/** Needs the clone and a key, and no server. */
export async function checkReceipts(
  range: string,
  { repo, key }: { repo?: string; key?: string },
): Promise<CheckedCommit[]> {
  const { repository } = await Repository.discover(repo ?? process.cwd());
  const commits = await History.ofRepository(repository.root).firstParents(range);
  const keys = await trustedKeys(key);
  const notes = new ReceiptNotes(repository.root);
  const checked: CheckedCommit[] = [];
  for (const { id: commit, tree, subject, sessionId } of commits) {
    const envelope = await notes.read(commit);
    const later = checked.find(
      ({ status, statement }) =>
        status === 'VERIFIED' && statement?.predicate.pullRequest?.rebased.includes(commit),
    );
    if (envelope === null && later) {
      checked.push({ ...later, commit, subject, mergedWith: later.commit });
      continue;
    }
    const statement = envelope === null ? null : openEnvelope(envelope, keys);
    const unread = envelope === null ? 'NO_RECEIPT' : 'BAD_SIGNATURE';
    checked.push({
      commit,
      subject,
      sessionId,
      statement,
      status: statement ? matchStatement(statement, { commit, tree }) : unread,
    });
  }
  return checked;
}

async function trustedKeys(file: string | undefined): Promise<KeyObject[]> {
  if (file === undefined) {
    const own = await ownPublicKey(new DataFolder());
    return own ? [own] : [];
  }
  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new CountersignError(
      'BAD_INPUT',
      `Cannot read ${file} (${messageOf(cause)}). Give --key the path of a public key.`,
    );
  });
  return parsePublicKeys(file, decodeUserFile(bytes));
}
