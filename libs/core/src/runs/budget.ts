import { CountersignError } from '../errors';
import { formatDuration, plural } from '../text';

/** Amounts of what a budget can limit. In a budget, null is no limit; in what was spent, it is not known. */
export interface Amounts {
  tokens: number | null;
  costUsd: number | null;
  durationMs: number | null;
}

const WORDING: Record<keyof Amounts, (amount: number) => string> = {
  tokens: (amount) => plural(amount, 'token'),
  costUsd: (amount) => (amount < 0.01 ? `$${Number(amount.toFixed(4))}` : `$${amount.toFixed(2)}`),
  durationMs: (amount) => formatDuration(amount),
};
const MEASURES = ['tokens', 'costUsd', 'durationMs'] as const;

export function parseBudget(given: Partial<Amounts> | null | undefined): Amounts {
  const budget: Amounts = { tokens: null, costUsd: null, durationMs: null };
  for (const measure of MEASURES) {
    const amount = given?.[measure] ?? null;
    if (amount !== null && amount <= 0) {
      const message = `The budget's ${measure} is ${amount}. Give a number above zero, or leave it out for no limit.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    budget[measure] = amount;
  }
  return budget;
}

/** What is used up, as in "1,200 tokens of 1,000 tokens", or null. An unknown cost stops nothing, and spares nothing else. */
export function exhaustedBudget(budget: Amounts, spent: Amounts): string | null {
  const parts = usedUp(budget, spent).map(
    (measure) => `${WORDING[measure](spent[measure] ?? 0)} of ${WORDING[measure](budget[measure] ?? 0)}`,
  );
  return parts.length > 0 ? parts.join(', and ') : null;
}

/** Each limit that was reached gets the first allowance again, counted from what has been spent. */
export function extendedBudget(budget: Amounts, allowance: Amounts, spent: Amounts): Amounts {
  const extended = { ...budget };
  for (const measure of usedUp(budget, spent))
    extended[measure] = (spent[measure] ?? 0) + (allowance[measure] ?? 0);
  return extended;
}

export function describeAmounts(amounts: Amounts): string {
  return MEASURES.flatMap((measure) => {
    const amount = amounts[measure];
    return amount ? [WORDING[measure](amount)] : [];
  }).join(', ');
}

function usedUp(budget: Amounts, spent: Amounts): (keyof Amounts)[] {
  return MEASURES.filter((measure) => (spent[measure] ?? 0) >= (budget[measure] ?? Infinity));
}

/** On the run's own clock: when its budget of time, or the timeout of a step at work, runs out first. */
export function nextTimeLimit(
  run: { exhausted: string | null; steps: readonly { status: string; deadlineMs: number | null }[] },
  budgetMs: number | null,
): number | null {
  const deadlines = run.steps.map(({ status, deadlineMs }) => (status === 'RUNNING' ? deadlineMs : null));
  const limits = [run.exhausted === null ? budgetMs : null, ...deadlines].filter((limit) => limit !== null);
  return limits.length === 0 ? null : Math.min(...limits);
}
