import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { messageOf } from '@countersign/core';

const MOST_BYTES = 10 * 2 ** 20;
const OLDER_FILES = 3;

/** The log, and beside it what a server in the background prints. Each is rotated by its size. */
export class LogFile {
  private readonly files: string[];

  constructor(private readonly file: string) {
    this.files = [file, path.join(path.dirname(file), 'server.log')];
  }

  write(line: string): void {
    try {
      mkdirSync(path.dirname(this.file), { recursive: true });
      for (const file of this.files) rotateIfFull(file);
      appendFileSync(this.file, line, { mode: 0o600 });
    } catch (error) {
      // A full disk must not take the server down with its log.
      process.stderr.write(`Cannot write ${this.file}: ${messageOf(error)}\n`);
    }
  }

  /** Returns them. */
  dropLines(goes: (line: string) => boolean): string[] {
    return this.files.flatMap(generationsOf).flatMap((file) => {
      const lines = Map.groupBy(existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [], goes);
      if (lines.has(true)) writeFileSync(file, (lines.get(false) ?? []).join('\n'));
      return lines.get(true) ?? [];
    });
  }
}

/** Newest first. */
function generationsOf(file: string): string[] {
  return [file, ...Array.from({ length: OLDER_FILES }, (_, index) => `${file}.${index + 1}`)];
}

/** Copied and emptied, since the process's own output holds one of them open. */
function rotateIfFull(file: string): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) < MOST_BYTES) return;
  for (let age = OLDER_FILES - 1; age > 0; age--)
    if (existsSync(`${file}.${age}`)) renameSync(`${file}.${age}`, `${file}.${age + 1}`);
  copyFileSync(file, `${file}.1`);
  truncateSync(file);
}
