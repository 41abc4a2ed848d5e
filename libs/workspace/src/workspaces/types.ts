import type { Store } from '../git';

export interface Snapshot {
  readonly commit: string;
  readonly tree: string;
}

export interface OversizedFile {
  readonly path: string;
  readonly bytes: number;
}

export type FileWrite =
  | { readonly path: string; readonly content: Uint8Array; readonly mode: '100644' | '100755' | '120000' }
  | { readonly path: string; readonly content: null };

export interface WorkspaceOptions {
  readonly store: Store;
  readonly directory: string;
  /** Belongs to this workspace alone, is out of an agent's reach, and is on the file system of `directory`. */
  readonly stateDirectory: string;
  /** The project's folder, or '' for the whole repository. */
  readonly subdirectory: string;
  /** The last checkpoint on record. */
  readonly checkpoint: Snapshot;
  readonly baseCommit: string;
  /** Paths or globs, relative to the project, that are never committed even when not ignored. */
  readonly excluded: readonly string[];
  readonly maxNewFileBytes: number;
  /** For commits that someone makes in the disposable `.git`. */
  readonly identity?: { readonly name: string; readonly email: string };
  /** What the base is called in that `.git`. */
  readonly targetBranch?: string;
}
