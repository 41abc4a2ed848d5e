import { conflictChain } from '../conflicts';
import {
  hasExpired,
  holdsIn,
  type MemoryScope,
  type MemorySource,
  type Place,
  type RankedMemory,
} from '../memory';
import { Bm25 } from './bm25';
import { BestHits, fuse, type Hit } from './ranking';
import { completesLastWord, indexTerms, queryTerms } from './terms';
import { type Embedding, similarity } from './vectors';

/** Every vector is near something. Below this cosine it is taken for noise. */
const LEAST_SIMILARITY = 0.3;
const LEAST_FUSION_DEPTH = 50;
const MOST_COMPLETIONS = 50;

export interface IndexedMemory extends RankedMemory {
  text: string;
  embedding: Embedding | null;
}

export interface MemoryQuery {
  text: string;
  /** Its last word may be only the beginning of one. */
  unfinished?: boolean | null;
  embedding?: Embedding | null;
  /** `everywhere` takes in every project, and superseded memories too. */
  place: Place | 'everywhere';
  scopes?: readonly MemoryScope[] | null;
  sources?: readonly MemorySource[] | null;
  domain?: string | null;
  minConfidence?: number | null;
  limit: number;
  now: Date;
}

/** Finds memories. It keeps their terms and traits, and not their text. */
export class MemoryIndex {
  private readonly bm25 = new Bm25();
  private readonly bySlot: (RankedMemory | undefined)[] = [];
  private readonly slots = new Map<string, number>();
  private readonly groups = new Map<string, Set<RankedMemory>>();
  private readonly names = new Map<string | null, string | null>();
  private readonly embeddings = new Map<RankedMemory, Embedding>();

  /** Adds them, or replaces those with the same ids. The batches of one load are quicker with one `seenWords`. */
  put(memories: readonly IndexedMemory[], seenWords = new Map<string, string[]>()): void {
    for (const given of memories) {
      const { text, embedding } = given;
      const memory = this.compact(given);
      this.remove(memory.id);
      const slot = this.bm25.add(indexTerms(text, seenWords));
      this.bySlot[slot] = memory;
      this.slots.set(memory.id, slot);
      if (embedding) this.embeddings.set(memory, embedding);
      const group = memory.conflictGroup;
      if (group !== null) this.groups.set(group, (this.groups.get(group) ?? new Set()).add(memory));
    }
  }

  remove(id: string): void {
    const slot = this.slots.get(id) ?? -1;
    const memory = this.bySlot[slot];
    if (!memory) return;
    this.bm25.remove(slot);
    this.bySlot[slot] = undefined;
    this.slots.delete(id);
    this.embeddings.delete(memory);
    const group = memory.conflictGroup;
    if (group === null) return;
    const members = this.groups.get(group);
    members?.delete(memory);
    if (members?.size === 0) this.groups.delete(group);
  }

  search(query: MemoryQuery): Hit[] {
    const { embedding, limit } = query;
    const accepts = this.filterOf(query);
    if (!embedding) return this.byWords(query, new BestHits(limit, accepts));
    const depth = Math.max(limit, LEAST_FUSION_DEPTH);
    return fuse([
      this.byWords(query, new BestHits(depth, accepts)),
      this.byMeaning(embedding, new BestHits(depth, accepts)),
    ]).slice(0, limit);
  }

  /** Rows arrive with their own copies of the few names that all share, which would be most of the index's size. */
  private compact(memory: RankedMemory): RankedMemory {
    return {
      id: memory.id,
      position: memory.position,
      projectId: this.shared(memory.projectId),
      repositoryId: this.shared(memory.repositoryId),
      scope: this.shared(memory.scope),
      source: this.shared(memory.source),
      confidence: memory.confidence,
      domain: memory.domain,
      validUntil: memory.validUntil,
      conflictGroup: memory.conflictGroup,
      sourcePriority: memory.sourcePriority,
    };
  }

  private shared<Name extends string | null>(name: Name): Name {
    if (!this.names.has(name)) this.names.set(name, name);
    return this.names.get(name) as Name;
  }

  private byWords({ text, unfinished }: MemoryQuery, best: BestHits): Hit[] {
    const completions = unfinished ? this.bm25.termsWhere(completesLastWord(text), MOST_COMPLETIONS) : [];
    this.bm25.score([...new Set([...queryTerms(text), ...completions])], (slot, score) => {
      const memory = score >= best.floor && this.bySlot[slot];
      if (memory) best.offer(memory, score);
    });
    return best.hits;
  }

  private byMeaning(wanted: Embedding, best: BestHits): Hit[] {
    for (const [memory, embedding] of this.embeddings) {
      const score = similarity(wanted, embedding);
      if (score >= Math.max(best.floor, LEAST_SIMILARITY)) best.offer(memory, score);
    }
    return best.hits;
  }

  private filterOf({
    place,
    scopes,
    sources,
    minConfidence,
    now,
    ...query
  }: MemoryQuery): (memory: RankedMemory) => boolean {
    const domain = query.domain?.toLowerCase();
    const winners = new Map<string, RankedMemory | undefined>();
    const isLiveIn = (here: Place, memory: RankedMemory): boolean => {
      if (!holdsIn(memory, here)) return false;
      const group = memory.conflictGroup;
      if (group === null) return true;
      if (!winners.has(group)) winners.set(group, conflictChain(this.groups.get(group) ?? [], here, now)[0]);
      return winners.get(group) === memory;
    };
    return (memory) =>
      (place === 'everywhere' || isLiveIn(place, memory)) &&
      !hasExpired(memory, now) &&
      memory.confidence >= (minConfidence ?? 0) &&
      (!scopes?.length || scopes.includes(memory.scope)) &&
      (!sources?.length || sources.includes(memory.source)) &&
      (!domain || memory.domain?.toLowerCase() === domain);
  }
}
