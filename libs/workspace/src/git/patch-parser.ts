import type { Hunk } from './types';

export interface ParsedHunks {
  readonly hunks: Hunk[];
  truncated: boolean;
}

const INDEX_LINE = /^index ([0-9a-f]+)\.\.([0-9a-f]+)/;
const HUNK_LINE = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)$/s;
const NEWLINE = 0x0a;

function pairKey(...blobs: (string | null | undefined)[]): string {
  return blobs.map((blob) => (blob && !/^0+$/.test(blob) ? blob : '')).join('..');
}

/** Parses `--patch --full-index` as it streams. Hunks are filed by their two blobs, so no quoted path is parsed. */
export class PatchParser {
  private readonly sections = new Map<string, ParsedHunks>();
  private section: ParsedHunks | undefined;
  private sectionBytes = 0;
  private lineParts: Buffer[] = [];
  private lineBytes = 0;

  constructor(private readonly maxBytesPerFile: number) {}

  between(oldBlob: string | null, newBlob: string | null): ParsedHunks | undefined {
    return this.sections.get(pairKey(oldBlob, newBlob));
  }

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.extendLine(chunk.subarray(start, end));
      this.readLine(Buffer.concat(this.lineParts).toString(), this.lineBytes + 1);
      this.lineParts = [];
      this.lineBytes = 0;
      start = end + 1;
    }
    this.extendLine(chunk.subarray(start));
  }

  private extendLine(part: Buffer): void {
    if (this.lineBytes <= this.maxBytesPerFile) this.lineParts.push(part);
    this.lineBytes += part.length;
  }

  private readLine(line: string, bytes: number): void {
    const index = INDEX_LINE.exec(line);
    if (index) {
      this.section = { hunks: [], truncated: false };
      this.sectionBytes = 0;
      this.sections.set(pairKey(index[1], index[2]), this.section);
    } else if (line.startsWith('diff --git ')) {
      this.section = undefined;
    } else if (this.section) {
      this.sectionBytes += bytes;
      if (this.sectionBytes > this.maxBytesPerFile) this.section.truncated = true;
      else appendLine(this.section.hunks, line);
    }
  }
}

function appendLine(hunks: Hunk[], line: string): void {
  const start = HUNK_LINE.exec(line);
  if (start) {
    hunks.push({
      oldStart: Number(start[1]),
      newStart: Number(start[2]),
      heading: start[3] ?? '',
      lines: [],
    });
  } else {
    hunks.at(-1)?.lines.push(line);
  }
}
