/** Rewrites one string. `key` is the name of the property that holds it, if one does. */
type Rewrite = (text: string, key?: string) => string;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Copies a JSON-like value with every string rewritten, keys included. Dates and the like are kept. */
export function mapStrings<T>(value: T, rewrite: Rewrite): T {
  const visit = (item: unknown, key?: string): unknown => {
    if (typeof item === 'string') return rewrite(item, key);
    if (Array.isArray(item)) return item.map((element) => visit(element));
    if (!isRecord(item)) return item;
    return Object.fromEntries(
      Object.entries(item).map(([name, child]) => [rewrite(name), visit(child, name)]),
    );
  };
  return visit(value) as T;
}
