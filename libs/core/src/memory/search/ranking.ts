import type { RankedMemory } from '../memory';

/** The usual constant of reciprocal rank fusion. It keeps one list's first place from outvoting agreement. */
const RANK_OFFSET = 60;

export interface Hit {
  memory: RankedMemory;
  score: number;
}

/** Keeps the best few of many, and asks the filter only about those that score well enough to matter. */
export class BestHits {
  readonly hits: Hit[] = [];
  /** Nothing below it can enter. */
  floor = 0;

  constructor(
    private readonly limit: number,
    private readonly accepts: (memory: RankedMemory) => boolean,
  ) {}

  offer(memory: RankedMemory, score: number): void {
    const hit = { memory, score };
    const worst = this.hits[this.limit - 1];
    if ((worst && byRank(hit, worst) > 0) || !this.accepts(memory)) return;
    this.hits.splice(this.hits.findLastIndex((other) => byRank(other, hit) < 0) + 1, 0, hit);
    if (this.hits.length > this.limit) this.hits.pop();
    this.floor = this.hits[this.limit - 1]?.score ?? 0;
  }
}

/** Fuses by rank, because BM25's scores and cosines share no scale. */
export function fuse(rankings: readonly (readonly Hit[])[]): Hit[] {
  const scores = new Map<RankedMemory, number>();
  for (const ranking of rankings) {
    ranking.forEach(({ memory }, rank) => {
      scores.set(memory, (scores.get(memory) ?? 0) + 1 / (RANK_OFFSET + rank + 1));
    });
  }
  return [...scores].map(([memory, score]) => ({ memory, score })).sort(byRank);
}

function byRank(a: Hit, b: Hit): number {
  return (
    b.score - a.score || b.memory.confidence - a.memory.confidence || b.memory.position - a.memory.position
  );
}
