import type { ByteText } from '../byte-text';

export interface HunkLine {
  kind: ' ' | '-' | '+';
  /** Without its line feed, but with a carriage return. */
  text: ByteText;
}

export interface Hunk {
  /** Where the old lines start, from 0. Null when the header is absent or miscounted, and so not trusted. */
  position: number | null;
  lines: HunkLine[];
  oldLacksNewline: boolean;
  newLacksNewline: boolean;
}

/** What a patch does to one file. */
export interface FilePatch {
  /** Null for a new file. */
  from: string | null;
  /** Null for a deleted file. */
  to: string | null;
  /** `from` stays where it is. */
  copy: boolean;
  /** Null leaves the mode alone. */
  executable: boolean | null;
  hunks: Hunk[];
}
