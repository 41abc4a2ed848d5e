/** A path as git and the disk hold it, one character a byte, because file names need not be UTF-8. */
export type RawPath = string;

export function toRawPath(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function readablePath(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

export function pathOnDisk(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

/** The folders above a path, outermost first. */
export function foldersAbove(path: RawPath): RawPath[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

/** Splits the output of a command run with `-z`. */
export function rawFields(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

/** Input for a command run with `-z`. */
export function rawInput(fields: readonly string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
}
