export type Path = readonly PropertyKey[];

/** Something wrong with what a user typed. `path` holds the keys as they were typed. */
export interface Problem {
  readonly path: Path;
  readonly message: string;
}

/** A user's data, with what is known of the text that it came from. */
export interface Source {
  readonly value: unknown;
  lineOf(path: Path): number | undefined;
  /** A number or boolean as it was typed: `1.10`, not `1.1`. */
  spellingOf(path: Path): string | undefined;
}
