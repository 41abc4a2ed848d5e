/** The manifests and settings among a project's files, by their paths from its folder. */
export type Manifests = ReadonlyMap<string, string>;

/** One command of a setup, split in two. */
export interface InstallStep {
  /** The part that needs no source. */
  readonly install: string;
  /**
   * What is left to do once the source is there, or null. `scripted` are the installed packages with a script that
   * may have wanted it.
   */
  readonly again: (scripted: readonly string[]) => string | null;
  /** What it makes holds the absolute path of its checkout. */
  readonly isTiedToPath?: boolean;
}
