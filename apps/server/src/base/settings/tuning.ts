import type { Tuning } from '@countersign/agents';
import { CountersignError, type ModelSettings, REASONING_LEVELS, truncate } from '@countersign/core';

export const NO_TUNING: Tuning = { model: null, effort: null };

export function requireEffort(name: string, effort: string | null): ModelSettings['reasoning'] {
  const level = REASONING_LEVELS.find((one) => one === effort?.toLowerCase());
  if (effort === null || level) return level;
  const message = `${name} has no effort "${truncate(effort, 60)}". Choose from: ${REASONING_LEVELS.join(', ')}.`;
  throw new CountersignError('BAD_INPUT', message);
}

/** Another model of the same provider has another price, which is not known. */
export function tuned(name: string, settings: ModelSettings, { model, effort }: Tuning): ModelSettings {
  const other = model !== null && model !== settings.model && { model, price: undefined };
  return { ...settings, ...other, reasoning: requireEffort(name, effort) ?? settings.reasoning };
}
