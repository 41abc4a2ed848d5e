import type { ChunkDefinition } from './definition';
import { isAtWork, isClosed, type ChunkOrigin, type ChunkStatus } from './statuses';

export interface QueuedChunk {
  definition: Pick<ChunkDefinition, 'key' | 'milestone' | 'dependsOn'>;
  status: ChunkStatus;
  origin: ChunkOrigin;
}

/** The keys of the chunks that an early finish leaves behind. */
export function keysLeftBehind(chunks: readonly QueuedChunk[]): string[] {
  return chunks.filter((chunk) => !isClosed(chunk) && !isAtWork(chunk)).map(keyOf);
}

/** Without those that were set aside, unless another needs them. */
export function wantedChunks<Chunk extends QueuedChunk>(
  chunks: readonly Chunk[],
  setAside: readonly string[],
): Chunk[] {
  const behind = keysLeftBehind(chunks).filter((key) => setAside.includes(key));
  const needed = withDependencies(
    chunks,
    chunks.filter((chunk) => !isClosed(chunk) && !behind.includes(keyOf(chunk))),
  );
  return chunks.filter((chunk) => isClosed(chunk) || needed.has(keyOf(chunk)));
}

export function chunksOfStop(chunks: readonly QueuedChunk[], stop: string): QueuedChunk[] {
  return chunks.filter(({ definition }) => definition.key === stop || definition.milestone === stop);
}

/** The keys of the planned chunks that may start before the next stop: its own, those listed earlier, and what they need. */
export function keysBeforeStop(chunks: readonly QueuedChunk[], stops: readonly string[]): Set<string> {
  const scopes = stops
    .map((stop) => chunksOfStop(chunks, stop))
    .filter((own) => !own.every(isClosed))
    .map((own) => ({ own, first: chunks.findIndex((chunk) => own.includes(chunk)) }))
    .sort((one, other) => one.first - other.first)
    .map(({ own, first }) => withDependencies(chunks, [...chunks.slice(0, first), ...own]));
  // A stop within a milestone comes before the stop after that milestone.
  const holdsAnother = (scope: Set<string>): boolean =>
    scopes.some((other) => other.size < scope.size && [...other].every((key) => scope.has(key)));
  return scopes.find((scope) => !holdsAnother(scope)) ?? new Set(chunks.map(keyOf));
}

function withDependencies(chunks: readonly QueuedChunk[], some: readonly QueuedChunk[]): Set<string> {
  const dependencies = new Map(chunks.map(({ definition }) => [definition.key, definition.dependsOn]));
  const keys = new Set(some.map(keyOf));
  for (const key of keys) for (const needed of dependencies.get(key) ?? []) keys.add(needed);
  return keys;
}

function keyOf({ definition }: QueuedChunk): string {
  return definition.key;
}
