/** A chunk, as it is written in a package. */
export interface ChunkSource {
  key: string;
  milestone: string | null;
  goal: string;
  outOfScope: string[];
  acceptance: string[];
  testImpact: string;
  checks: string[];
  likelyFiles: string[];
  generatedFiles: string[];
  dependsOn: string[];
}

/** A package in the format that is imported. The API gives it as JSON. */
export interface Definition {
  title: string;
  description: string | null;
  openQuestions: string[];
  stopAfter: string[];
  maxAttempts: number;
  maxParallel: number;
  policies: { assertiveSolving: boolean; researchGating: boolean };
  budget: { tokens: number | null; costUsd: number | null; time: string | null };
  chunks: ChunkSource[];
}

export type Settings = Omit<Definition, 'chunks'>;

export function settingsOf({ chunks: _, ...settings }: Definition): Settings {
  return settings;
}

export const POLICIES = [
  {
    name: 'assertiveSolving',
    label: 'Assertive solving',
    hint: 'The Developer may fix a small, local prerequisite.',
  },
  {
    name: 'researchGating',
    label: 'Research gating',
    hint: 'One attempt goes to finding a way round a missing mechanism.',
  },
] as const;

/** Each milestone once, then each chunk. */
export function stopChoices({ chunks }: Definition): { value: string; label: string }[] {
  const milestones = new Set(chunks.flatMap(({ milestone }) => milestone ?? []));
  return [
    ...[...milestones].map((value) => ({ value, label: `The milestone ${value}` })),
    ...chunks
      .filter(({ key }) => !milestones.has(key))
      .map(({ key }) => ({ value: key, label: `The chunk ${key}` })),
  ];
}

/** With the chunk goes whatever names it: dependencies, and stops that nothing else would reach. */
export function withoutChunk(definition: Definition, key: string): Definition {
  const chunks = definition.chunks
    .filter((chunk) => chunk.key !== key)
    .map((chunk) => ({ ...chunk, dependsOn: chunk.dependsOn.filter((other) => other !== key) }));
  const stopAfter = definition.stopAfter.filter((stop) =>
    chunks.some((chunk) => [chunk.key, chunk.milestone].includes(stop)),
  );
  return { ...definition, chunks, stopAfter };
}
