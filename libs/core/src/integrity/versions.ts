export interface FileDiff {
  path: string;
  oldPath: string | null;
  /** Whether the file was a test file before the change, and whether it is one after. */
  wasTest: boolean;
  isTest: boolean;
  /** One hunk that spans the whole file. Each line begins with a space, +, - or a backslash. */
  lines: readonly string[];
}

/** A run of removed and added lines. */
interface Edit {
  removed: number;
  added: number;
}

export interface Line {
  text: string;
  offset: number;
  /** Its number in the new file. For a removed line, that of the line in its place. Null when no file is left. */
  shownAt: number | null;
  edit: Edit | null;
}

/** A file before or after the change. */
export class Version {
  readonly text: string;

  constructor(readonly lines: readonly Line[]) {
    this.text = lines.map(({ text }) => text).join('\n');
  }

  lineAt(offset: number): Line {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lines[middle]?.offset ?? Infinity) <= offset) low = middle;
      else high = middle - 1;
    }
    return this.lines[low] ?? { text: '', offset: 0, shownAt: null, edit: null };
  }
}

export function versionsOf({ lines }: FileDiff): { before: Version; after: Version } {
  const before: Line[] = [];
  const after: Line[] = [];
  const lastLine = lines.filter((line) => /^[ +]/.test(line)).length;
  let edit: Edit | null = null;
  for (const line of lines) {
    const sign = line.charAt(0);
    if (sign === '\\') continue;
    if (sign === ' ') edit = null;
    else {
      edit ??= { removed: 0, added: 0 };
      edit[sign === '+' ? 'added' : 'removed'] += 1;
    }
    const text = line.slice(1).trimEnd();
    const shownAt = Math.min(after.length + 1, lastLine) || null;
    if (sign !== '+') before.push({ text, offset: endOf(before), shownAt, edit });
    if (sign !== '-') after.push({ text, offset: endOf(after), shownAt, edit });
  }
  return { before: new Version(before), after: new Version(after) };
}

function endOf(lines: readonly Line[]): number {
  const last = lines.at(-1);
  return last ? last.offset + last.text.length + 1 : 0;
}

/** What is left of code whatever a formatter does to it. */
export function withoutLayout(text: string): string {
  return text.replace(/[\s'"`,;]/g, '');
}
