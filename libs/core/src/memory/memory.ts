/** From the widest to the narrowest. */
export const MEMORY_SCOPES = ['USER', 'REPOSITORY', 'PROJECT', 'DOMAIN', 'SKILL', 'EXECUTION'] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

/** From the least trusted to the most. */
export const MEMORY_SOURCES = ['INFERRED', 'OBSERVED', 'IMPORTED', 'EXPLICIT'] as const;
export type MemorySource = (typeof MEMORY_SOURCES)[number];

export const DEFAULT_CONFIDENCE = 0.9;
/** Of what no person has vouched for. */
export const LOW_CONFIDENCE = 0.3;

/** Where a memory was said, or where it is looked for. Both are null outside any project. */
export interface Place {
  projectId: string | null;
  repositoryId: string | null;
}

export const NO_PROJECT: Place = { projectId: null, repositoryId: null };

/** What decides where a memory holds and how it ranks. */
export interface MemoryTraits extends Place {
  scope: MemoryScope;
  source: MemorySource;
  confidence: number;
  domain: string | null;
  validUntil: Date | null;
  conflictGroup: string | null;
  sourcePriority: number;
}

export interface RankedMemory extends MemoryTraits {
  id: string;
  /** Higher is newer. No two memories share one. */
  position: number;
}

/** A memory as someone states it. What is left out takes its default, or stays as it was. */
export interface Statement {
  text: string;
  scope: MemoryScope;
  source: MemorySource;
  confidence?: number | null;
  domain?: string | null;
  validUntil?: Date | null;
  conflictGroup?: string | null;
  sourcePriority?: number | null;
  relatedIds?: string[] | null;
}

export function holdsIn(memory: Pick<MemoryTraits, 'scope' | keyof Place>, place: Place): boolean {
  if (memory.scope === 'USER') return true;
  return memory.scope === 'REPOSITORY'
    ? memory.repositoryId === place.repositoryId
    : memory.projectId === place.projectId;
}

export function hasExpired({ validUntil }: Pick<MemoryTraits, 'validUntil'>, now: Date): boolean {
  return validUntil !== null && validUntil.getTime() <= now.getTime();
}

export function trustOf(source: MemorySource): number {
  return MEMORY_SOURCES.indexOf(source);
}
