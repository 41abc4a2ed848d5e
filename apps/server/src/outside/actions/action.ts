import type { ActionArguments, ActionParameter } from '@countersign/core';
import type { RunControls } from '@countersign/workspace';
import type { ProjectEntity } from '../../base/projects/project.entity';
import type { SessionEntity } from '../../base/sessions/session.entity';

export interface ActionSubject {
  project: ProjectEntity;
  /** At the tree that the request covers. */
  session: SessionEntity;
  values: ActionArguments;
}

export interface Performance extends ActionSubject {
  /** For its commands. They hold no sandbox. */
  controls: RunControls & { signal: AbortSignal };
  /** Adds a line to the result. */
  say: (line: string) => void;
}

export interface Action {
  name: string;
  description: string;
  parameters: readonly ActionParameter[];
  /** `without-sandbox` is for one that runs the session's code in the sandbox, and so needs a person only when there is none. */
  approval: 'always' | 'never' | 'without-sandbox';
  timeoutMs?: number;
  expiresMs?: number;
  /** It may be requested in a session that has ended. */
  outlivesSession?: boolean;
  /** The shell command that it runs, which permission rules judge and a person is shown. */
  command?(values: ActionArguments): string;
  /** What else a person should know before approving. Throwing refuses the request. */
  explain?(subject: ActionSubject): Promise<string>;
  /** Throwing fails the action. */
  perform(performance: Performance): Promise<void>;
}

/** Exactly what was approved. */
export interface Order {
  values: ActionArguments;
  command: string | null;
}
