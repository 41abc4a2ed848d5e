interface ChangedText {
  path: string;
  hunks: readonly { oldStart: number; newStart: number; heading: string; lines: readonly string[] }[];
  truncated: boolean;
}

/** One file's changes, as an agent is shown them. */
export function hunksAsText({ path, hunks, truncated }: ChangedText): string {
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart} +${hunk.newStart} @@ ${hunk.heading}`,
    ...hunk.lines,
  ]);
  return [
    `=== ${path}`,
    ...lines,
    ...(truncated ? ['[The rest of this file is too long to show.]'] : []),
  ].join('\n');
}
