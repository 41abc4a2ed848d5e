import { LRUCache } from 'lru-cache';

/** Remembers the latest results of work whose key names all of its input. A failure is not remembered. */
export class Memo<T> {
  private static era = 0;
  private readonly results: LRUCache<string, Promise<T>>;

  constructor(max: number) {
    this.results = new LRUCache({ max });
  }

  /** For when something was erased, which any result may name or hold. */
  static forgetAll(): void {
    Memo.era += 1;
  }

  has(name: string): boolean {
    return this.results.has(`${Memo.era} ${name}`);
  }

  get(name: string, compute: () => Promise<T>): Promise<T> {
    const key = `${Memo.era} ${name}`;
    const known = this.results.get(key);
    if (known) return known;
    const result = compute();
    this.results.set(key, result);
    result.catch(() => this.results.delete(key));
    return result;
  }
}
