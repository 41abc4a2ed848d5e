import type { Aggregate } from '../../platform/journal/lock';

/** On whose behalf an agent or a tool works. Its questions, usage and events carry the same ids. */
export interface WorkScope {
  /** Holds the journal entries and the questions: the session where there is one. */
  owner: Aggregate;
  projectId: string;
  sessionId: string | null;
  runId: string | null;
  workPackageId: string | null;
}
