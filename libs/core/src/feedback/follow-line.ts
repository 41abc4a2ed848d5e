interface Hunk {
  readonly oldStart: number;
  readonly lines: readonly string[];
}

/** A line's number after a file's hunks, which need a line of context. Null when they change or remove it. */
export function followLine(hunks: readonly Hunk[], line: number): number | null {
  let shift = 0;
  for (const { oldStart, lines } of hunks) {
    if (line < oldStart) break;
    let old = oldStart;
    for (const text of lines) {
      if (text.startsWith('+')) shift += 1;
      if (!text.startsWith('-') && !text.startsWith(' ')) continue;
      const isRemoved = text.startsWith('-');
      if (old++ === line) return isRemoved ? null : line + shift;
      if (isRemoved) shift -= 1;
    }
  }
  return line + shift;
}
