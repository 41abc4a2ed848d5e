export interface Group<Item> {
  /** Absent for an item that stands alone. */
  label?: string;
  items: Item[];
}

const MOST_APART = 3;

/** Folds those of one label together where there are many, so that sixty of a kind cannot bury one of another. */
export function inGroups<Item extends { label: string }>(items: readonly Item[]): Group<Item>[] {
  return [...Map.groupBy(items, ({ label }) => label)].flatMap(([label, alike]): Group<Item>[] =>
    alike.length > MOST_APART ? [{ label, items: alike }] : alike.map((item) => ({ items: [item] })),
  );
}
