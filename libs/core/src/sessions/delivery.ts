import { hasEnded, type SessionStatus } from './statuses';

/** UNDONE: a later commit takes it back. DROPPED: its commit is gone from the history, or all of its lines from the files. */
export type DeliveryState = 'NOT_LANDED' | 'ON_BRANCH' | 'UNDONE' | 'DROPPED' | 'UNKNOWN';

/** Whether a change is on a branch now. It is read from git each time, and never stored. */
export interface Delivery {
  state: DeliveryState;
  branch: string;
  /** The commit that it landed as. */
  commit: string | null;
}

export interface BranchCommit {
  id: string;
  /** From its trailer, which a rebase keeps. */
  sessionId: string | null;
  /** The commit that its message says it reverts. */
  reverts: string | null;
}

export interface LandedSession {
  id: string;
  commit: string;
  /** The session that it takes back. */
  undoes: string | null;
  /** The sessions whose work it brings along, as a package's final review brings its chunks'. */
  merges: readonly string[];
}

/**
 * Replays a history, oldest first, and says for each session in it whether its work is there at the end. As in git,
 * an undo takes back only what its commit really changed: redoing a package does not bring back a chunk undone before.
 */
export function replayHistory(
  history: readonly BranchCommit[],
  sessions: readonly LandedSession[],
): Map<string, boolean> {
  const known = new Map(sessions.map((session) => [session.id, session]));
  const names = new Map(sessions.map(({ commit, id }) => [commit, id]));
  const effects = new Map<string, Map<string, boolean>>();
  const isThere = new Map<string, boolean>();

  for (const { id, sessionId, reverts } of history) {
    const name = names.get(id) ?? sessionId ?? id;
    names.set(id, name);
    const session = known.get(name);
    const undone = session ? session.undoes : reverts && (names.get(reverts) ?? null);
    const brought = session?.merges.filter((one) => isThere.get(one)) ?? [];
    const effect = new Map([name, ...brought].map((one) => [one, true]));
    for (const [one, wasAdded] of effects.get(undone ?? '') ?? [])
      if (isThere.get(one) === wasAdded) effect.set(one, !wasAdded);

    effects.set(name, effect);
    for (const [one, value] of effect) isThere.set(one, value);
  }
  return isThere;
}

/** `replayed` is null when the branch cannot be read. */
export function deliveryIn(
  replayed: ReadonlyMap<string, boolean> | null,
  branch: string,
  session: { id: string; landedCommit: string | null } | null,
): Delivery {
  if (!session?.landedCommit) return { state: 'NOT_LANDED', branch, commit: null };
  const isThere = replayed?.get(session.id);
  const state = !replayed ? 'UNKNOWN' : isThere === undefined ? 'DROPPED' : isThere ? 'ON_BRANCH' : 'UNDONE';
  return { state, branch, commit: session.landedCommit };
}

export function deliverySummary({ state, branch, commit }: Delivery): string {
  const landed = `It landed as ${commit?.slice(0, 8) ?? ''}`;
  const sentences: Record<DeliveryState, string> = {
    NOT_LANDED: 'It has not landed.',
    ON_BRANCH: `${landed}, and is on ${branch}.`,
    UNDONE: `${landed}, and was undone on ${branch}.`,
    DROPPED: `${landed}, but ${branch} does not hold it now.`,
    UNKNOWN: `${landed}. Whether it is still there is not known, since ${branch} cannot be read.`,
  };
  return sentences[state];
}

/** The same, and for a session that has not landed, what it does instead. */
export function sessionOutcome(status: SessionStatus, delivery: Delivery): string {
  if (delivery.state !== 'NOT_LANDED') return deliverySummary(delivery);
  if (hasEnded(status)) return 'The session has ended without landing.';
  return status === 'LANDING' ? `It is landing on ${delivery.branch}.` : AWAITS_REVIEW;
}

export const AWAITS_REVIEW = 'Nothing has landed: the session waits for your review.';
