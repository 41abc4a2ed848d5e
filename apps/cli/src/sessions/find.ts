import { CountersignError } from '@countersign/core';
import { argument, type Client } from '../kit';
import {
  type CheckpointSummaryFragment,
  type SessionDetailFragment,
  SessionDocument,
  SessionProgressDocument,
  type SessionProgressFragment,
} from './sessions.generated';

export type Session = SessionDetailFragment;

export const sessionArgument = argument('session', "the session's id, or a unique prefix of it");

export async function findSession(client: Client, id: string): Promise<Session> {
  return found(id, await client.request(SessionDocument, { id }));
}

export async function findProgress(client: Client, id: string): Promise<SessionProgressFragment> {
  return found(id, await client.request(SessionProgressDocument, { id }));
}

export function found<Found>(id: string, { session }: { session: Found | null }): Found {
  if (session) return session;
  throw new CountersignError(
    'NOT_FOUND',
    `There is no session ${id}. List them with: countersign session list`,
  );
}

/** By number, id or a unique prefix of the id. Short digits are always a number, never some id's start. */
export function findCheckpoint(
  { shortId, checkpoints }: Pick<Session, 'shortId' | 'checkpoints'>,
  reference: string,
): CheckpointSummaryFragment {
  const [match, another] = /^\d{0,5}$/.test(reference)
    ? checkpoints.filter(({ number }) => String(number) === reference)
    : checkpoints.filter(({ id }) => id.startsWith(reference));
  if (match && !another) return match;
  const hint = `List them with: countersign session show ${shortId}`;
  throw match
    ? new CountersignError('BAD_INPUT', `More than one checkpoint's id starts with ${reference}. ${hint}`)
    : new CountersignError('NOT_FOUND', `Session ${shortId} has no checkpoint ${reference}. ${hint}`);
}

export function sessionPath({ id }: { id: string }): string {
  return `/sessions/${id}`;
}
