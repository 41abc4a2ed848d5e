import { matchesAny } from '../config';
import { listOf } from '../text';
import { isRecord } from '../text/map-strings';
import type { StepDocument } from './plan';
import { isLiteralPath, type Writes } from './writes';

export type RiskLevel = 'LOW' | 'MEDIUM' | 'HIGH';

/** What a step's tool says that it would do with the step's input. */
export interface StepEffect {
  paths: readonly string[];
  command: string | null;
}

export interface Risk {
  risk: RiskLevel;
  riskReason: string;
}

/** A step with all that follows from its document. */
export interface PlannedStep extends Risk {
  key: string;
  description: string;
  tool: string | null;
  skill: string | null;
  input: Record<string, unknown>;
  dependsOn: string[];
  writes: string[] | null;
  timeoutMs: number;
}

const TIMEOUT_MS = { tool: 30 * 60_000, agent: 2 * 3_600_000 };

const LOOKING_TOOLS = ['read_file', 'list_files', 'search', 'read_skill', 'ask_operator', 'list_actions'];
const SENSITIVE_FILES = [
  '**/countersign.{yml,yaml}',
  '**/.env*',
  '.github/**',
  '.husky/**',
  '**/.gitattributes',
];

const DANGERS: readonly [pattern: RegExp, reason: string][] = [
  [/\b(?:sudo|doas|su)\s/, 'asks for more privileges'],
  [/\brm\s|\b(?:shred|mkfs|dd)\b|\s-delete\b|\bgit\s+(?:clean|reset)\b/, 'deletes or overwrites files'],
  [/\b(?:push|publish|deploy|kubectl|terraform)\b/, 'may change something outside this machine'],
  [/\b(?:curl|wget|ssh|scp|rsync|nc)\s/, 'uses the network'],
  [/\b(?:drop|truncate)\s+(?:table|database)\b/i, 'drops data'],
  [/\beval\s|\|\s*(?:ba|z)?sh\b/, 'runs code that the plan does not show'],
];

export function plannedStep(
  step: StepDocument,
  effect: StepEffect | null,
  protectedGlobs: readonly string[],
): PlannedStep {
  return {
    key: step.id,
    description: step.description || step.id,
    tool: step.tool ?? null,
    skill: step.skill ?? null,
    input: step.input,
    dependsOn: [...new Set(step.dependsOn)],
    writes: writesOf(step, effect)?.slice() ?? null,
    timeoutMs: step.timeout ?? (isAgentStep(step) ? TIMEOUT_MS.agent : TIMEOUT_MS.tool),
    ...riskOf(step, effect, protectedGlobs),
  };
}

/** An agent carries it out, in the whole workspace. */
export function isAgentStep({ tool }: { tool?: string | null }): boolean {
  return !tool || tool === 'delegate';
}

/** Whether doing it again after an interruption is harmless. An agent's turn is picked up, not repeated. */
export function isRepeatable(step: { tool: string | null }): boolean {
  return isAgentStep(step) || [...LOOKING_TOOLS, 'run_checks'].includes(step.tool ?? '');
}

/** What the step declares, or else what is known of its tool. */
export function writesOf(step: StepDocument, effect: StepEffect | null): Writes {
  // These checkpoint the whole tree, whatever they declare.
  if (isAgentStep(step) || step.tool === 'run_checks') return null;
  if (step.tool === 'apply_changes') {
    const paths = effect?.paths ?? [];
    const isKnown = paths.length > 0 && paths.every(isLiteralPath);
    return isKnown ? [...new Set([...(step.writes ?? []), ...paths])] : null;
  }
  return step.writes ?? (LOOKING_TOOLS.includes(step.tool ?? '') ? [] : null);
}

/** From the real input alone: what a planner says of its own step counts for nothing. */
export function riskOf(
  step: StepDocument,
  effect: StepEffect | null,
  protectedGlobs: readonly string[],
): Risk {
  if (isAgentStep(step)) return { risk: 'MEDIUM', riskReason: 'An agent decides what to change.' };
  if (step.tool === 'run_checks') return { risk: 'LOW', riskReason: "Runs the project's own checks." };
  if (LOOKING_TOOLS.includes(step.tool ?? '')) return { risk: 'LOW', riskReason: 'Changes nothing.' };
  if (step.tool === 'shell') return commandRisk(effect?.command ?? '');
  if (step.tool === 'apply_changes')
    return editRisk(step.input['changes'], effect?.paths ?? [], protectedGlobs);
  return { risk: 'HIGH', riskReason: 'Calls a tool whose effects a checkpoint may not undo.' };
}

export function commandRisk(command: string): Risk {
  const danger = DANGERS.find(([pattern]) => pattern.test(command));
  return danger
    ? { risk: 'HIGH', riskReason: `The command ${danger[1]}.` }
    : { risk: 'MEDIUM', riskReason: 'Runs a command.' };
}

export function highestRisk(levels: readonly RiskLevel[]): RiskLevel {
  return (['HIGH', 'MEDIUM'] as const).find((level) => levels.includes(level)) ?? 'LOW';
}

function editRisk(changes: unknown, paths: readonly string[], protectedGlobs: readonly string[]): Risk {
  const guarded = paths.filter(
    (path) => matchesAny(protectedGlobs, path) || matchesAny(SENSITIVE_FILES, path),
  );
  if (guarded.length > 0)
    return { risk: 'HIGH', riskReason: `Changes protected files: ${listOf(guarded, 3)}.` };
  const isDeletion = (change: unknown): boolean =>
    isRecord(change) && /^delete$/i.test(String(change['type']));
  if (Array.isArray(changes) && changes.some(isDeletion))
    return { risk: 'HIGH', riskReason: 'Deletes files.' };
  return { risk: 'MEDIUM', riskReason: `Changes ${listOf(paths, 3) || 'files'}.` };
}
