/** What a socket watches: one thing, or with no id, everything of that kind. */
export interface Watch {
  /** Such as `project`, `session`, `question`, or `validation` for live output. */
  kind: string;
  id?: string;
}

/** Says only that something is stale. The client fetches it again through GraphQL. */
export interface Invalidation {
  kind: string;
  id: string;
  version: number;
}

export interface ServerToClientEvents {
  invalidate: (event: Invalidation) => void;
}

/** The optional callback fires once the watch is in force, so a fetch made after it misses nothing. */
export interface ClientToServerEvents {
  watch: (watch: Watch, done?: () => void) => void;
  unwatch: (watch: Watch, done?: () => void) => void;
}
