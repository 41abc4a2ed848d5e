import { describeAmounts, formatDuration } from '@countersign/core';
import { EXIT, type Line, MARKS, type Outcome, table } from '../../../kit';
import type { TaskResult } from './tasks';

interface RoleResult {
  role: string;
  /** Null when the task stopped before it. */
  ok: boolean | null;
  problem: string | null;
  durationMs: number;
  tokens: number;
  costUsd: number | null;
}

export function reportOf(name: string, results: readonly TaskResult[]): Outcome {
  const roles = results.flatMap(rolesOf);
  const total = totalOf(roles);
  const ok = roles.every((role) => role.ok);
  const cells = ({ durationMs, tokens, costUsd }: typeof total): string[] => [
    formatDuration(durationMs),
    tokens.toLocaleString('en-US'),
    costUsd === null ? 'not known' : describeAmounts({ costUsd, tokens: null, durationMs: null }),
  ];
  const rows = roles.map((one) =>
    one.ok === null ? [one.role, 'not reached'] : [one.role, one.ok ? 'worked' : 'failed', ...cells(one)],
  );
  const problems = roles.flatMap(({ role, problem }): Line[] =>
    problem ? [[MARKS.bad, ` ${role}: ${problem}`]] : [],
  );
  return {
    value: { name, ok, ...total, roles },
    lines: [
      ...table(['role', 'result', 'time', 'tokens', 'cost'], [...rows, ['all', '', ...cells(total)]]),
      '',
      ...(ok ? [[MARKS.good, ` ${name} did its task in every role.`]] : problems),
    ],
    exitCode: ok ? EXIT.done : EXIT.failed,
  };
}

/** The first role that did not work is the one that stopped its task. */
function rolesOf({ worked, problem, turns }: TaskResult): RoleResult[] {
  const [stopper] = Object.entries(worked).find(([, ok]) => !ok) ?? [];
  const roles = Object.keys(worked);
  return Object.entries(worked).map(([role, ok]) => {
    // What a plan delegates is part of the planner's task.
    const own = turns.filter((turn) => turn.role === role || !roles.includes(turn.role));
    const used = own.map(({ startedAt, endedAt, usage }) => ({
      durationMs: startedAt ? (endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt) : 0,
      tokens: usage.inputTokens + usage.outputTokens,
      costUsd: usage.costUsd,
    }));
    const failure = own.at(-1)?.failure;
    const cause = failure ? `${failure.message} ${failure.nextAction}` : problem;
    return {
      role,
      ok: ok || (role === stopper ? false : null),
      problem: role === stopper ? cause : null,
      ...totalOf(used),
    };
  });
}

type Amounts = Pick<RoleResult, 'durationMs' | 'tokens' | 'costUsd'>;

function totalOf(parts: readonly Amounts[]): Amounts {
  const sum = (key: keyof Amounts): number => parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  const isPriced = parts.some(({ costUsd }) => costUsd !== null);
  return { durationMs: sum('durationMs'), tokens: sum('tokens'), costUsd: isPriced ? sum('costUsd') : null };
}
