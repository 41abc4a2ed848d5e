import type { Product } from './product.ts';

/** Lower is better. */
export interface Figure {
  label: string;
  value: number;
  unit: string;
  /** What the value is held against, in the same unit. */
  baseline?: { label: string; value: number };
  /** The most that the value may be, as a multiple of the baseline. */
  maxRatio?: number;
  /** The most by which the value may exceed the baseline. */
  maxExcess?: number;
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

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The two medians. Taking turns exposes both to the same load on the machine. */
export async function inTurns<Input>(
  inputs: readonly Input[],
  first: (input: Input) => unknown,
  second: (input: Input) => unknown,
): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (const input of inputs) {
    times[0].push(await timed(() => first(input)));
    times[1].push(await timed(() => second(input)));
  }
  return [median(times[0]), median(times[1])];
}
