import { neededChecks } from './check-needs';
import type { CheckDefinition } from './checks';
import type { ProjectConfig } from './project-config';

/**
 * What decides a result besides its tree, its command and setup: a pass counts only while these stay the same.
 * Empty where the rules use none of it. `check` is null for the hooks.
 */
export function declaredInputs(
  config: ProjectConfig,
  check: CheckDefinition | null,
  copies: string | null,
): string[] {
  const { env, network, limits } = config;
  const needs = check ? neededChecks(config.checks, check) : [];
  const used = [check, ...needs].flatMap((one) => one?.services ?? []);
  const inputs = {
    copies: copies ?? '',
    env,
    limits,
    network: typeof network === 'string' ? network : network.allow,
    needs: needs.map(({ command }) => command),
    services: config.services.filter(({ name }) => used.includes(name)),
  };
  return Object.entries(inputs).flatMap(([name, value]) =>
    Object.keys(value).length > 0 ? `${name} ${JSON.stringify(value)}` : [],
  );
}
