import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { diskUsage, removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';

/** Each holds a whole install, so only as many stay as are commonly busy at once. */
const MAX_IDLE_SLOTS = 3;
const SLOT_NAME = /^slot-\d+$/;

interface IdleSlot {
  readonly directory: string;
  /** Only a hint for choosing; the slot itself knows what it was prepared for. */
  readonly key: string | null;
}

/** Lends folders at fixed paths, one borrower at a time. They cannot move: virtualenvs hold absolute paths. */
export class SlotPool {
  /** Least recently used first. */
  private readonly idle: IdleSlot[] = [];
  private readonly busy = new Set<string>();
  private adoption: Promise<void> | undefined;

  constructor(
    private readonly directory: string,
    private readonly keyOf: (slotDirectory: string) => Promise<string | null>,
  ) {}

  async borrow<T>(key: string, work: (slotDirectory: string) => Promise<T>): Promise<T> {
    await (this.adoption ??= this.adoptExisting());
    const directory = this.take(key);
    this.busy.add(directory);
    try {
      return await work(directory);
    } finally {
      await this.giveBack({ directory, key: await this.keyOf(directory) });
    }
  }

  async idleBytes(): Promise<number> {
    await (this.adoption ??= this.adoptExisting());
    return this.idle.length === 0 ? 0 : diskUsage(this.idle.map((slot) => slot.directory));
  }

  async discardIdle(): Promise<void> {
    await (this.adoption ??= this.adoptExisting());
    await Promise.all(this.idle.splice(0).map((slot) => this.discard(slot.directory)));
  }

  private async adoptExisting(): Promise<void> {
    const names = (await statIfPresent(this.directory)) ? await readdir(this.directory) : [];
    for (const name of names.filter((entry) => SLOT_NAME.test(entry))) {
      const directory = join(this.directory, name);
      this.busy.add(directory);
      await this.giveBack({ directory, key: await this.keyOf(directory) });
    }
  }

  /** Prefers a slot that is prepared for the key, and then a new one to spoiling another key's. */
  private take(key: string): string {
    const match = this.idle.findLastIndex((slot) => slot.key === key);
    const [slot] = match === -1 ? [] : this.idle.splice(match, 1);
    if (slot) return slot.directory;
    for (let number = 1; ; number++) {
      const directory = join(this.directory, `slot-${number}`);
      if (!this.busy.has(directory) && !this.idle.some((other) => other.directory === directory))
        return directory;
    }
  }

  private async giveBack(slot: IdleSlot): Promise<void> {
    if (slot.key === null) return this.discard(slot.directory);
    this.busy.delete(slot.directory);
    this.idle.push(slot);
    const oldest = this.idle.length > MAX_IDLE_SLOTS ? this.idle.shift() : undefined;
    if (oldest) await this.discard(oldest.directory);
  }

  private async discard(directory: string): Promise<void> {
    this.busy.add(directory);
    try {
      await removeAll(directory);
      this.busy.delete(directory);
    } catch {
      // A folder that cannot be removed (a container wrote it as root) stays out of use; the result stands.
    }
  }
}
