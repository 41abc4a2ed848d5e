import { readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { normalizeRelativePath, parentFolders } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import { listFiles } from '../repository/files';
import { resolveInside } from './resolve-inside';

export interface FileState {
  /** For a link, its target. */
  readonly content: Uint8Array;
  readonly kind: 'file' | 'executable' | 'link';
}

export const MODES = { file: '100644', executable: '100755', link: '120000' } as const;

/** The files on disk as the changes planned so far would leave them. It never writes. */
export class Overlay {
  /** Null marks a deletion. */
  private readonly pending = new Map<string, FileState | null>();
  /** The deletions, by their names in lower case. */
  private readonly removed = new Map<string, string>();
  /** How many pending files each folder has below it. */
  private readonly pendingBelow = new Map<string, number>();

  /** `root` is a real path. */
  constructor(private readonly root: string) {}

  get writes(): ReadonlyMap<string, FileState | null> {
    return this.pending;
  }

  /** The one name of a file, however it was spelt. With `keepLastLink`, a link is itself the file meant. */
  async resolve(given: string, { keepLastLink }: { keepLastLink: boolean }): Promise<string> {
    const names = normalizeRelativePath(given).split('/');
    let resolved = '';
    for (const [index, name] of names.entries()) {
      resolved = resolved === '' ? name : `${resolved}/${name}`;
      if (keepLastLink && index === names.length - 1) break;
      if (this.pending.has(resolved) || this.isDiskHidden(resolved)) continue;
      if ((await statIfPresent(path.join(this.root, resolved)))?.isSymbolicLink()) {
        resolved = path.relative(this.root, await resolveInside(this.root, resolved));
      }
    }
    return resolved;
  }

  /** Null for a folder, too. */
  async read(file: string): Promise<FileState | null> {
    const planned = this.pending.get(file);
    return planned === undefined ? this.readFromDisk(file) : planned;
  }

  /** The file as it was before the batch. */
  async readFromDisk(file: string): Promise<FileState | null> {
    if (this.isDiskHidden(file)) return null;
    const absolute = path.join(this.root, file);
    const stats = await statIfPresent(absolute);
    if (stats?.isSymbolicLink()) return { content: await readlink(absolute, 'buffer'), kind: 'link' };
    if (!stats?.isFile() || (await this.isRemovedInOtherCase(file, stats.ino))) return null;
    return { content: await readFile(absolute), kind: stats.mode & 0o100 ? 'executable' : 'file' };
  }

  /** Empty for a file, and for a folder that holds none. */
  async filesBelow(folder: string): Promise<string[]> {
    const isOnDisk =
      !this.isDiskHidden(folder) && (await statIfPresent(path.join(this.root, folder)))?.isDirectory();
    const onDisk = isOnDisk ? await listFiles(this.root, folder) : [];
    const planned = this.pendingBelow.get(folder)
      ? [...this.pending.keys()].filter((file) => file.startsWith(`${folder}/`) && this.pending.get(file))
      : [];
    return [...onDisk.filter((file) => !this.pending.has(file)), ...planned];
  }

  isPlanned(file: string): boolean {
    return this.pending.has(file);
  }

  set(file: string, state: FileState | null): void {
    const growth = (state ? 1 : 0) - (this.pending.get(file) ? 1 : 0);
    for (const folder of parentFolders(file)) {
      this.pendingBelow.set(folder, (this.pendingBelow.get(folder) ?? 0) + growth);
    }
    this.pending.set(file, state);
    if (!state) this.removed.set(file.toLowerCase(), file);
  }

  /** Where the file system ignores case, a file that is to be renamed is still found under its new name. */
  private async isRemovedInOtherCase(file: string, inode: number): Promise<boolean> {
    const other = this.removed.get(file.toLowerCase());
    if (other === undefined || other === file || this.pending.get(other) !== null) return false;
    return (await statIfPresent(path.join(this.root, other)))?.ino === inode;
  }

  /** Whether a planned file or deletion stands above this path and so covers what the disk has there. */
  private isDiskHidden(file: string): boolean {
    return parentFolders(file).some((folder) => this.pending.has(folder));
  }
}
