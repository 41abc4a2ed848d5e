import { stringify } from 'yaml';
import { listOf } from '../text';
import type { Writes } from './writes';

interface ShownStep {
  key: string;
  description: string;
  tool: string | null;
  skill: string | null;
  input: unknown;
  dependsOn: readonly string[];
  writes: Writes;
  risk: string;
  riskReason: string;
}

/** A step as an approver sees it. Nothing of its input is left out, since the approval covers all of it. */
export function stepLines(step: ShownStep): string[] {
  const facts = [
    step.tool ?? `skill ${step.skill ?? ''}`,
    step.dependsOn.length > 0 && `after ${listOf(step.dependsOn)}`,
    step.writes === null ? 'runs alone' : `writes ${listOf(step.writes) || 'nothing'}`,
  ];
  const body = [
    facts.filter(Boolean).join('; '),
    `Risk: ${step.risk.toLowerCase()}. ${step.riskReason}`,
    ...stringify(step.input, { lineWidth: 0 })
      .trimEnd()
      .split('\n')
      .filter((line) => line !== '{}'),
  ];
  return [`${step.key}: ${step.description.replace(/\s+/g, ' ')}`, ...body.map((line) => `  ${line}`)];
}
