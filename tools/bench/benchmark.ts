import type { Product } from './product.ts';

/** Lower is better. */
export interface Figure {
  label: string;
  value: number;
  unit: string;
  /** What the value is held against, in the same unit. */
  baseline: { label: string; value: number };
  /** The most that the value may be, as a multiple of the baseline. */
  maxRatio?: number;
}

export interface Benchmark {
  /** `npm run bench -- NAME` runs it alone. */
  name: string;
  description: string;
  /** The text of config.yml for its server. */
  settings?: string;
  measure(product: Product): Promise<Figure[]>;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
