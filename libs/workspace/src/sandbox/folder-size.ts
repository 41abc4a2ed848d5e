import { statfsSync } from 'node:fs';
import { diskUsage } from '../files/folders';

/** The size of folders on one disk. They are measured only once that disk has filled by enough to matter. */
export class FolderSize {
  /** The last measurement, plus all that the disk has filled by since. */
  private estimate = 0;
  private free: number;
  private isMeasuring = false;

  constructor(private readonly folders: readonly [string, ...string[]]) {
    this.free = freeBytes(folders[0]);
  }

  /** Call it often: what is written while others delete as much goes unseen. Never rejects. */
  async isOver(limit: number): Promise<boolean> {
    const free = freeBytes(this.folders[0]);
    this.estimate += Math.max(0, this.free - free);
    this.free = free;
    if (this.estimate <= limit || this.isMeasuring) return false;
    this.isMeasuring = true;
    this.estimate = 0;
    const size = await diskUsage(this.folders).catch(() => 0);
    this.estimate += size;
    this.isMeasuring = false;
    return size > limit;
  }
}

function freeBytes(folder: string): number {
  try {
    const { bfree, bsize } = statfsSync(folder);
    return bfree * bsize;
  } catch {
    // The command has ended, and its folder has gone.
    return 0;
  }
}
