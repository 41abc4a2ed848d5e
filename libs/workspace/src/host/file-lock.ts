import { existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;
/** Long enough to outlast another process's glance with `isHeld`. */
const PATIENCE_MS = 500;

/**
 * An exclusive lock that the kernel drops when its process ends, however it ends.
 * Node has no `flock`, but an open SQLite transaction holds just such a lock.
 */
export class FileLock {
  private constructor(private readonly database: DatabaseSync) {}

  static tryAcquire(file: string): FileLock | null {
    const database = new DatabaseSync(file, { timeout: PATIENCE_MS });
    if (attempt(database, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')) return new FileLock(database);
    database.close();
    return null;
  }

  static isHeld(file: string): boolean {
    if (!existsSync(file)) return false;
    const database = new DatabaseSync(file, { readOnly: true });
    try {
      return !attempt(database, 'PRAGMA schema_version');
    } finally {
      database.close();
    }
  }

  release(): void {
    this.database.close();
  }
}

function attempt(database: DatabaseSync, sql: string): boolean {
  try {
    database.exec(sql);
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}
