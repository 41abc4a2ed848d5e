interface Waiting<Key, Value> {
  key: Key;
  resolve: (value: Value | undefined) => void;
  reject: (error: unknown) => void;
}

/** Gathers the keys that are asked for within one task into calls of at most `size` keys. */
export function batcher<Key, Value>(
  size: number,
  fetchAll: (keys: Key[]) => Promise<ReadonlyMap<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  const queue: Waiting<Key, Value>[] = [];

  function flush(): void {
    while (queue.length > 0) {
      const batch = queue.splice(0, size);
      fetchAll(batch.map(({ key }) => key)).then(
        (values) => batch.forEach(({ key, resolve }) => resolve(values.get(key))),
        (error: unknown) => batch.forEach(({ reject }) => reject(error)),
      );
    }
  }

  return (key) =>
    new Promise((resolve, reject) => {
      if (queue.push({ key, resolve, reject }) === 1) setTimeout(flush);
    });
}
