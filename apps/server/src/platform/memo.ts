import { LRUCache } from 'lru-cache';

/** Remembers the latest results of work whose key names all of its input. A failure is not remembered. */
export class Memo<T> {
  private readonly results: LRUCache<string, Promise<T>>;

  constructor(max: number) {
    this.results = new LRUCache({ max });
  }

  get(key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.results.get(key);
    if (known) return known;
    const result = compute();
    this.results.set(key, result);
    result.catch(() => this.results.delete(key));
    return result;
  }
}
