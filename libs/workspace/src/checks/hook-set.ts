import type { TreeFile } from '../git';

/** In the order in which git runs them. */
export const HOOK_NAMES = ['pre-commit', 'prepare-commit-msg', 'commit-msg'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

/** A part of the hooks that only the user's machine has. */
export interface LocalHookFile {
  /** Where it goes in a checkout. */
  readonly path: string;
  readonly source: string;
  /** Set when it is to be a link rather than a copy. */
  readonly linkTo: string | null;
  readonly digest: string;
}

export interface HookSet {
  readonly names: HookName[];
  /** Changes when the hooks do. */
  readonly digest: string;
  /** Why the hooks cannot run, and what to do about it. */
  readonly missing: string | null;
  /** Relative to a checkout; absolute for hooks outside the repository. */
  readonly directory: string;
  /** Files and folders that decide what the hooks do. A session's version of them is never used. */
  readonly guarded: readonly string[];
  /** What the base has at the guarded paths. */
  readonly fromBase: readonly TreeFile[];
  readonly local: readonly LocalHookFile[];
}

export function isAtOrBelow(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
