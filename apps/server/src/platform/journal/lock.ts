/** What one hash chain is about. Sockets watch it by the same kind and id. */
export interface Aggregate {
  kind: string;
  id: string;
}

/** A row as it is under its aggregate's lock. Whatever takes one can be called only while that is held. */
export type Locked<Row> = Row & { readonly lock: Lock };

/** Shows that this transaction has an aggregate to itself. Only `Journal` makes one. */
export class Lock implements Aggregate {
  constructor(
    readonly kind: string,
    readonly id: string,
  ) {}

  /** For a row of this aggregate that was read or inserted after the lock was taken. */
  guard<Row extends object>(row: Row): Locked<Row> {
    // Not enumerable, so that it reaches no column and no reply.
    return Object.defineProperty(row, 'lock', { value: this, configurable: true }) as Locked<Row>;
  }
}
