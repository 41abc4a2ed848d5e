import type { Benchmark } from '../benchmark.ts';
import { memory } from './memory.ts';
import { planGraph } from './plan-graph.ts';

/** A new benchmark needs only its file and a line here. */
export const BENCHMARKS: Benchmark[] = [
  // In the order in which they run.
  planGraph,
  memory,
];
