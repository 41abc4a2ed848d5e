import { digest } from '../digest';
import type { JournalEntryEntity, JournalPayloadEntity } from './journal.entity';

export const ERASURE = 'journal.erased';

export interface Payload {
  summary: string;
  data: Record<string, unknown>;
}

export interface StoredEntry {
  entry: JournalEntryEntity;
  payload: JournalPayloadEntity | null;
}

export function payloadDigest({ salt, body }: Pick<JournalPayloadEntity, 'salt' | 'body'>): string {
  return digest(salt, body);
}

export function entryHash(previousHash: string, entry: Omit<JournalEntryEntity, 'hash'>): string {
  const { id, aggregateKind, aggregateId, sequence, type, actorKind, actor, createdAt } = entry;
  return digest(
    previousHash,
    id,
    aggregateKind,
    aggregateId,
    sequence,
    type,
    actorKind,
    actor,
    entry.payloadDigest,
    createdAt.toISOString(),
  );
}

export function readPayload(payload: JournalPayloadEntity | null): Payload {
  return payload ? (JSON.parse(payload.body) as Payload) : { summary: 'This entry was erased.', data: {} };
}

/** What is wrong with a chain, oldest entry first; nothing when it is whole. */
export function chainFaults(
  chain: readonly StoredEntry[],
  head: { sequence: number; hash: string },
): string[] {
  const erased = new Set(
    chain
      .filter(({ entry }) => entry.type === ERASURE)
      .flatMap(({ payload }) => readPayload(payload).data['entryIds']),
  );
  const faults: string[] = [];
  let previous = { sequence: 0, hash: '' };
  for (const { entry, payload } of chain) {
    if (entry.sequence !== previous.sequence + 1) faults.push(`Entry ${previous.sequence + 1} was removed.`);
    else if (entry.hash !== entryHash(previous.hash, entry))
      faults.push(`Entry ${entry.sequence} was edited.`);
    if (payload ? payloadDigest(payload) !== entry.payloadDigest : !erased.has(entry.id)) {
      faults.push(`The content of entry ${entry.sequence} was ${payload ? 'edited' : 'removed'}.`);
    }
    previous = entry;
  }
  if (previous.hash !== head.hash)
    faults.push(`The chain ends at entry ${previous.sequence}, not at its head, entry ${head.sequence}.`);
  return faults;
}
