import { parse } from 'yaml';
import { CountersignError } from '../../errors';
import { REDACTION_MASK } from '../../redaction';
import { parseUserValue } from '../user-file/parse-user-file';
import { agentSchema } from './agents';
import { editEntry, editSettings } from './edit-settings';
import { modelSchema } from './models';
import { agentNames, requireAgentName } from './role-candidates';
import { namesIn, ROLES, type Role, type RoleChoice } from './roles';
import { parseSettings, settingsSchema } from './settings';

type Section = 'models' | 'agents';
type Fields = Readonly<Record<string, unknown>>;

const NOUNS: Record<Section, string> = { models: 'model', agents: 'agent' };

/** Each of these takes the text of config.yml and gives the next. A fault names the field, and no line: a form has none. */
export function withEntry(text: string, section: Section, name: string, value: Fields): string {
  const present = parseSettings(text);
  const [only, ...others] = agentNames(present);
  if (only === name || others.includes(name))
    throw new CountersignError('CONFLICT', `A model or agent is named ${name} already. Choose another name.`);
  parseUserValue<unknown>(`The ${NOUNS[section]}`, value, section === 'models' ? modelSchema : agentSchema);

  const added = editSettings(text, { section, name, value });
  // The only one fills every role unasked. It goes on doing so when a second one comes.
  const fillsAll = only !== undefined && others.length === 0 && Object.keys(present.roles).length === 0;
  return fillsAll ? editSettings(added, { section: 'roles', name: 'default', value: only }) : added;
}

export function withEntryChanged(text: string, section: Section, name: string, changes: Fields): string {
  if (sectionOf(text, name) !== section)
    throw new CountersignError('BAD_INPUT', `${name} is not under "${section}". Edit it as what it is.`);
  if (JSON.stringify(changes).includes(REDACTION_MASK))
    throw new CountersignError('BAD_INPUT', `${REDACTION_MASK} stands for a secret. Type its value again.`);

  const changed = editEntry(text, { section, name }, changes);
  parseUserValue(`The ${NOUNS[section]}`, parse(changed), settingsSchema);
  return changed;
}

/** The roles that name it no longer do. */
export function withoutEntry(text: string, name: string): string {
  const { roles } = parseSettings(text);
  let next = editSettings(text, { section: sectionOf(text, name), name, value: null });
  for (const role of ROLES.filter((one) => namesIn(roles[one]).includes(name))) {
    const choice = roles[role];
    const others = (names: string[]): string[] => names.filter((one) => one !== name);
    const value =
      typeof choice === 'object' ? { prefer: others(choice.prefer), exclude: others(choice.exclude) } : null;
    next = editSettings(next, { section: 'roles', name: role, value });
  }
  return next;
}

/** An agent for a role that has lists goes first in them, so that they are not lost. */
export function withRole(text: string, role: Role, wanted: RoleChoice | null): string {
  const settings = parseSettings(text);
  for (const name of namesIn(wanted ?? undefined)) requireAgentName(settings, name);

  const present = settings.roles[role];
  const others = (names: string[]): string[] => names.filter((one) => one !== wanted);
  const choice =
    typeof wanted === 'string' && typeof present === 'object'
      ? { prefer: [wanted, ...others(present.prefer)], exclude: others(present.exclude) }
      : wanted;
  const value =
    choice && typeof choice === 'object'
      ? Object.fromEntries(Object.entries(choice).filter(([, names]) => names.length > 0))
      : choice;
  return editSettings(text, { section: 'roles', name: role, value });
}

function sectionOf(text: string, name: string): Section {
  const settings = parseSettings(text);
  return Object.hasOwn(settings.models, requireAgentName(settings, name)) ? 'models' : 'agents';
}

export function withForge(text: string, name: string, value: object): string {
  return editSettings(text, { section: 'forges', name, value });
}
