import { CountersignError } from '../../errors';
import { listOf, truncate } from '../../text/wording';
import { suggestion } from '../user-file/issues';
import { type Role, type RoleChoice, ROLES } from './roles';
import type { Settings } from './settings';

type Choices = Pick<Settings, 'models' | 'agents' | 'roles'>;

const PLANNING: readonly Role[] = ['intake', 'requirements-review', 'chunk-planner', 'prompt-synthesizer'];

export const HOW_TO_ADD_AN_AGENT = `Add one on the Settings page, or to config.yml in the data folder:
  models:
    local: { provider: openai-compatible, baseUrl: "http://127.0.0.1:11434/v1", model: NAME }
or
  agents:
    claude: { preset: claude }   # see: countersign agent list
Then try it with \`countersign model test\`.`;

export function agentNames({ models, agents }: Choices): string[] {
  return [...Object.keys(models), ...Object.keys(agents)];
}

export function requireRole(name: string): Role {
  const role = ROLES.find((one) => one === name);
  if (role) return role;
  throw new CountersignError(
    'BAD_INPUT',
    `"${truncate(name, 60)}" is not a role. ${suggestion(name, ROLES)}`,
  );
}

export function requireAgentName(settings: Choices, name: string): string {
  const known = agentNames(settings);
  if (known.includes(name)) return name;
  const nextStep = known.length > 0 ? suggestion(name, known) : HOW_TO_ADD_AN_AGENT;
  throw new CountersignError('BAD_INPUT', `No model or agent is named "${truncate(name, 60)}". ${nextStep}`);
}

/** The models and agents that may fill a role, in the order in which they are tried. */
export function candidatesFor(settings: Choices, role: Role): string[] {
  const known = agentNames(settings);
  const choice = choiceFor(settings, role);
  if (choice === undefined) return known.length === 1 ? known : [];
  if (typeof choice === 'string') return [choice];
  return [...new Set([...choice.prefer, ...known])].filter((name) => !choice.exclude.includes(name));
}

/** The same, but never none. An agent that is asked for by name has no fallback. */
export function requireCandidates(
  settings: Choices,
  role: Role,
  agent: string | null,
): [string, ...string[]] {
  if (agent !== null) return [requireAgentName(settings, agent)];
  const [first, ...others] = candidatesFor(settings, role);
  if (first !== undefined) return [first, ...others];
  throw new CountersignError('BAD_INPUT', whyUnfilled(settings, role));
}

function choiceFor({ roles }: Choices, role: Role): RoleChoice | undefined {
  const nearest = PLANNING.includes(role)
    ? (roles.planner ?? roles.developer)
    : (roles.developer ?? roles.planner);
  return roles[role] ?? roles.default ?? nearest;
}

function whyUnfilled(settings: Choices, role: Role): string {
  const known = agentNames(settings);
  if (known[0] === undefined) return `No model or agent is set up to be the ${role}. ${HOW_TO_ADD_AN_AGENT}`;
  const cause = choiceFor(settings, role)
    ? `The ${role} role excludes every model and agent.`
    : `Nothing says which of ${listOf(known)} is the ${role}.`;
  return `${cause} Choose on the Settings page, or in config.yml: roles: { ${role}: ${known[0]} }`;
}
