import type { PermissionPattern, Permissions } from '../config/permissions';
import { matchesAny } from '../config/project/globs';
import { commandForms } from './command-forms';
import { splitCommand } from './split-command';
import { beginsCommand, matchesWildcard } from './wildcard';

export type PermissionEffect = keyof Permissions;

export interface PermissionRule extends PermissionPattern {
  effect: PermissionEffect;
  /** The file that it is written in. */
  source: string;
  /** `path` as a list, which `matchesAny` compiles only once. */
  globs: readonly string[];
}

export interface PermissionSubject {
  tool: string;
  /** From the project's folder; one outside it begins with `../`. */
  paths: readonly string[];
  command: string | null;
  outsideSandbox?: boolean;
}

export interface Circumstances {
  sandboxed?: boolean;
  /** It is a step of an approved plan. */
  preApproved?: boolean;
  /** A person has answered "always" to just this. */
  granted?: boolean;
  /** It is a tool of Countersign's own that touches no file and runs no command. */
  harmless?: boolean;
}

export interface PolicyDecision {
  effect: PermissionEffect;
  reason: string;
}

const READING_TOOLS = new Set(['read_file', 'list_files', 'search', 'read_skill']);

export function isReadingTool(tool: string): boolean {
  return READING_TOOLS.has(tool);
}

export function permissionRules(source: string, permissions: Permissions): PermissionRule[] {
  return (['deny', 'ask', 'allow'] as const).flatMap((effect) =>
    permissions[effect].map((rule) => ({ ...rule, effect, source, globs: rule.path ? [rule.path] : [] })),
  );
}

/** In order: deny rules, leaving the sandbox, what a person has agreed to, ask rules, allow rules, the defaults. */
export function applyPolicy(
  rules: readonly PermissionRule[],
  subject: PermissionSubject,
  circumstances: Circumstances = {},
): PolicyDecision {
  const applicable = rules.filter(
    ({ tool }) => tool === undefined || matchesWildcard(tool.toLowerCase(), subject.tool.toLowerCase()),
  );
  const withEffect = (effect: PermissionEffect): PermissionRule[] =>
    applicable.filter((rule) => rule.effect === effect);
  const touches = toucher(subject);

  const denying = withEffect('deny').find(touches);
  if (denying) return { effect: 'deny', reason: `${describeRule(denying)} forbids it.` };
  if (subject.outsideSandbox)
    return { effect: 'ask', reason: 'It would run outside the sandbox, with all your rights.' };
  if (circumstances.preApproved) return { effect: 'allow', reason: 'It is a step of an approved plan.' };
  if (circumstances.granted) return { effect: 'allow', reason: 'It is always allowed in this project.' };
  const asking = withEffect('ask').find(touches);
  if (asking) return { effect: 'ask', reason: `${describeRule(asking)} calls for a question.` };
  if (covers(withEffect('allow'), subject)) return { effect: 'allow', reason: 'An allow rule covers it.' };
  return byDefault(subject, circumstances);
}

/** Whether a rule matches any one path or any one part of the command. */
function toucher({ paths, command }: PermissionSubject): (rule: PermissionRule) => boolean {
  const forms = command === null ? [] : commandForms(command);
  const lines = command === null ? [] : [command.trim(), ...forms.map((words) => words.join(' '))];
  const named = [...paths, ...new Set(forms.flatMap((words) => words.slice(1)))];
  return ({ command: pattern, path, globs }) => {
    if (pattern !== undefined) return lines.some((line) => beginsCommand(pattern, line));
    return path === undefined || named.some((name) => matchesAny(globs, name.replace(/^\.\//, '')));
  };
}

/** Whether the rules together match every path, or every part of the command. */
function covers(rules: readonly PermissionRule[], { paths, command }: PermissionSubject): boolean {
  if (paths.some(isOutside)) return false;
  if (rules.some((rule) => rule.path === undefined && rule.command === undefined)) return true;
  if (command === null) {
    return paths.length > 0 && paths.every((path) => rules.some(({ globs }) => matchesAny(globs, path)));
  }
  const patterns = rules.flatMap((rule) => rule.command ?? []);
  if (patterns.includes(command.trim())) return true;
  const { parts, isPlain } = splitCommand(command);
  const isCovered = (words: string[]): boolean =>
    patterns.some((pattern) => beginsCommand(pattern, words.join(' ')));
  return isPlain && parts.length > 0 && parts.every(isCovered);
}

function byDefault({ tool, paths, command }: PermissionSubject, known: Circumstances): PolicyDecision {
  if (paths.some(isOutside)) return { effect: 'ask', reason: 'It reaches outside the project.' };
  if (tool === 'shell' || command !== null) {
    return known.sandboxed
      ? { effect: 'allow', reason: 'It runs in the sandbox.' }
      : { effect: 'ask', reason: 'It would not run in a sandbox.' };
  }
  return known.harmless || isReadingTool(tool) || tool === 'apply_changes'
    ? { effect: 'allow', reason: 'It stays inside the session.' }
    : { effect: 'ask', reason: 'No rule allows this tool.' };
}

function isOutside(path: string): boolean {
  return path === '..' || path.startsWith('../') || path.startsWith('/');
}

function describeRule({ effect, tool, path, command, source }: PermissionRule): string {
  const fields = Object.entries({ tool, path, command }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key} "${value}"`],
  );
  return `The ${effect} rule for ${fields.join(' and ')} in ${source}`;
}
