import { type IndexedMemory, MemoryIndex, type MemoryQuery } from '../search/memory-index';

export const SHOP = { projectId: 'shop', repositoryId: 'mono' };
export const ADMIN = { projectId: 'admin', repositoryId: 'mono' };
export const BLOG = { projectId: 'blog', repositoryId: 'blog' };
export const NOW = new Date(1_000_000);

let position = 0;

/** Its id is its text, and each is newer than the last. */
export function memory(text: string, traits: Partial<IndexedMemory> = {}): IndexedMemory {
  return {
    id: text,
    text,
    position: ++position,
    ...SHOP,
    scope: 'PROJECT',
    source: 'EXPLICIT',
    confidence: 0.9,
    domain: null,
    validUntil: null,
    conflictGroup: null,
    sourcePriority: 0,
    embedding: null,
    ...traits,
  };
}

export function indexOf(...memories: IndexedMemory[]): MemoryIndex {
  const index = new MemoryIndex();
  index.put(memories);
  return index;
}

export function found(index: MemoryIndex, text: string, query: Partial<MemoryQuery> = {}): string[] {
  return index.search({ text, place: SHOP, limit: 10, now: NOW, ...query }).map((hit) => hit.memory.id);
}
