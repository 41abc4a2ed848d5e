import { stringify } from 'yaml';
import { formatDuration } from '../../text/duration';
import { type CheckDefinition, DEFAULT_TIMEOUT_MS } from './checks';
import type { ProjectConfig } from './project-config';

const HEADER = '# Countersign reads this file from the target branch, so commit it to put it in force.\n';

/** A short, commented countersign.yml that parses back to `config`. */
export function renderProjectConfig(config: ProjectConfig): string {
  const checks = byName(config.checks, renderCheck);
  return [
    HEADER,
    section(
      'Prepares each checkout. Dependencies are installed once for each lockfile.',
      'setup',
      config.setup,
    ),
    section(
      'More files that installing the dependencies reads.',
      'setupInputs',
      unlessEmpty(config.setupInputs),
    ),
    section(
      'Ignored files to copy into a workspace. They are never committed.',
      'copy',
      unlessEmpty(config.copy),
    ),
    checks
      ? section('Commands that must pass before a change lands.', 'checks', checks)
      : '# Add the commands that must pass before a change lands.\n# checks:\n#   test: make test\n',
    section(
      'Which checks some paths or change types need.',
      'profiles',
      byName(config.profiles, renderProfile),
    ),
    section('Which files are tests.', 'tests', config.tests),
    section('A change here always needs a person.', 'protected', unlessEmpty(config.protected)),
    section('Variables for all commands.', 'env', unlessBlank(config.env)),
    section(
      'What sandboxed commands reach.',
      'network',
      typeof config.network === 'string' || config.network.allow.length > 0 ? config.network : null,
    ),
    section('Tests that no agent sees, by check.', 'heldOut', unlessBlank(config.heldOut)),
    section('What one command may use.', 'limits', unlessBlank(config.limits)),
    section("An agent's change needs a plan step.", 'policy', config.policy === 'strict' ? 'strict' : null),
    section(
      'What agents may do.',
      'permissions',
      Object.values(config.permissions).flat().length > 0 ? config.permissions : undefined,
    ),
    section('Operations that an agent may request.', 'actions', byName(config.actions, renderAction)),
    section(
      'Long-running commands.',
      'services',
      byName(config.services, ({ command, ready, readyWithinMs }) => ({
        run: command,
        ready: ready ?? undefined,
        timeout: formatDuration(readyWithinMs, Infinity),
      })),
    ),
  ]
    .filter((part) => part !== '')
    .join('\n');
}

function section(comment: string, key: keyof ProjectConfig, value: unknown): string {
  if (value === undefined || value === null) return '';
  return `# ${comment}\n${stringify({ [key]: value }, { lineWidth: 0, aliasDuplicateObjects: false })}`;
}

function renderCheck({ command, timeoutMs, report, runFiles, needs, services }: CheckDefinition): unknown {
  const timeout = timeoutMs === DEFAULT_TIMEOUT_MS ? undefined : formatDuration(timeoutMs, Infinity);
  return (timeout ?? report ?? runFiles ?? needs ?? services)
    ? { run: command, timeout, report, runFiles, needs, services }
    : command;
}

function renderAction(action: ProjectConfig['actions'][number]): unknown {
  return {
    run: action.command,
    approval: action.approval,
    arguments: byName(action.parameters, ({ type, choices, default: fallback }) => ({
      type,
      choices: unlessEmpty(choices),
      default: fallback ?? undefined,
    })),
    timeout: formatDuration(action.timeoutMs, Infinity),
    expires: formatDuration(action.expiresMs, Infinity),
  };
}

function renderProfile({
  paths,
  types,
  checks,
  proof,
  lineEvidence,
}: ProjectConfig['profiles'][number]): unknown {
  return { paths: unlessEmpty(paths), types: unlessEmpty(types), checks, proof, lineEvidence };
}

function byName<T extends { name: string }>(
  items: readonly T[],
  render: (item: T) => unknown,
): object | undefined {
  return items.length > 0 ? Object.fromEntries(items.map((item) => [item.name, render(item)])) : undefined;
}

function unlessEmpty(items: readonly string[]): readonly string[] | undefined {
  return items.length > 0 ? items : undefined;
}

function unlessBlank(fields: object): object | undefined {
  return Object.keys(fields).length > 0 ? fields : undefined;
}
