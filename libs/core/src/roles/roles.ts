import { CountersignError } from '../errors';
import { nearest, truncate } from '../text';

export const PROMPTED_ROLES = [
  'intake',
  'requirements-review',
  'chunk-planner',
  'developer',
  'qa',
  'prompt-synthesizer',
] as const;

export type PromptedRole = (typeof PROMPTED_ROLES)[number];

export const ROLES_FOLDER = '.countersign/roles';
export const STANDARDS_FOLDER = '.countersign/standards';

export interface Standard {
  name: string;
  text: string;
}

/** `where` says where the name was found, as in "in .countersign/roles". */
export function promptedRole(name: string, where: string): PromptedRole {
  const folded = name
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const role = PROMPTED_ROLES.find((one) => one === folded);
  if (role) return role;
  const guess = nearest(folded, PROMPTED_ROLES);
  const hint = guess ? `Did you mean "${guess}"?` : `The roles are: ${PROMPTED_ROLES.join(', ')}.`;
  throw new CountersignError('BAD_INPUT', `"${truncate(name, 60)}" ${where} is not a role. ${hint}`);
}

export function standardHeading(name: string): string {
  return `# Project standard: ${name}\n\n`;
}

export function withStandards(prompt: string, standards: readonly Standard[]): string {
  const sections = standards.map(({ name, text }) => standardHeading(name) + text.trim());
  return [prompt.trim(), ...sections].join('\n\n');
}
