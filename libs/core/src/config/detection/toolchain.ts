/** The top level of a project. */
export interface ProjectFiles {
  /** Its files and folders. */
  readonly names: readonly string[];
  /** The text of those `DETECTION_FILES` that exist. */
  readonly contents: ReadonlyMap<string, string>;
}

/** What one language's tools need and offer in a project. */
export interface Toolchain {
  /** Tells checks apart when two toolchains use one name. */
  readonly name: string;
  readonly setup: string | null;
  /** Commands by the name of the check. */
  readonly checks: Readonly<Record<string, string>>;
  /** The checks that read what its `build` check makes. */
  readonly afterBuild?: readonly string[];
}
