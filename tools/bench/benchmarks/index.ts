import type { Benchmark } from '../benchmark.ts';
import { agents } from './agents.ts';
import { append } from './append.ts';
import { dependencies } from './dependencies.ts';
import { edit } from './edit.ts';
import { express } from './express.ts';
import { firstPage } from './first-page.ts';
import { footprint } from './footprint.ts';
import { history } from './history.ts';
import { largeDiff } from './large-diff.ts';
import { load } from './load.ts';
import { memory } from './memory.ts';
import { output } from './output.ts';
import { overhead } from './overhead.ts';
import { planGraph } from './plan-graph.ts';
import { queue } from './queue.ts';
import { start } from './start.ts';
import { watchers } from './watchers.ts';

/** A new benchmark needs only its file and a line here. */
export const BENCHMARKS: Benchmark[] = [
  // In the order in which they run.
  express,
  overhead,
  start,
  dependencies,
  edit,
  planGraph,
  queue,
  history,
  append,
  watchers,
  output,
  load,
  footprint,
  firstPage,
  largeDiff,
  agents,
  memory,
];
