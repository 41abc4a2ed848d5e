import type { CheckDefinition } from './checks';
import { matchesAny } from './globs';
import type { ProjectConfig } from './project-config';

interface Change {
  /** Relative to the project. */
  readonly changedPaths: readonly string[];
  readonly changeType?: string | null;
}

/**
 * The checks that a change must pass, in the file's order. Profiles narrow them only when their paths cover
 * every changed file. A change type only ever adds checks, because an agent may choose it.
 */
export function requiredChecks(config: ProjectConfig, change: Change): CheckDefinition[] {
  const { changedPaths } = change;
  const { checks, profiles } = config;
  const isCovered = (path: string): boolean => profiles.some(({ paths }) => matchesAny(paths, path));
  if (changedPaths.length === 0 || !changedPaths.every(isCovered)) return [...checks];

  const applying = profilesFor(config, change);
  return checks.filter(({ name }) => applying.some((profile) => profile.checks.includes(name)));
}

export function requiresProof(config: ProjectConfig, change: Change): boolean {
  return profilesFor(config, change).some(({ proof }) => proof === 'required');
}

export function requiresLineEvidence(config: ProjectConfig, change: Change): boolean {
  return profilesFor(config, change).some(({ lineEvidence }) => lineEvidence === 'required');
}

function profilesFor(
  { profiles }: ProjectConfig,
  { changedPaths, changeType }: Change,
): ProjectConfig['profiles'] {
  const type = changeType?.trim().toLowerCase();
  return profiles.filter(
    ({ paths, types }) =>
      types.some((one) => one.toLowerCase() === type) || changedPaths.some((path) => matchesAny(paths, path)),
  );
}
