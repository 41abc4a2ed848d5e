import { formatCost, formatDuration, plural } from '../../../ui/format';
import type { HeadedList } from '../../../ui/headed-lists';
import { POLICIES } from '../edit/definition';
import type { PackageDetailsFragment } from './package.generated';

export function toSettingsLists({
  settings,
  passedStops,
  budget,
  spent,
}: PackageDetailsFragment): HeadedList[] {
  const { stopAfter, policies, maxAttempts, maxParallel } = settings;
  const tokens = (amount: number): string => plural(amount, 'token');
  const spending = [
    use(spent.tokens, budget.tokens, tokens),
    use(spent.costUsd, budget.costUsd, formatCost),
    use(spent.durationMs, budget.durationMs, formatDuration),
  ].flat();
  return [
    {
      heading: 'Stops after',
      items: stopAfter.map((stop) => (passedStops.includes(stop) ? `${stop} (passed)` : stop)),
    },
    { heading: 'Policies', items: POLICIES.filter(({ name }) => policies[name]).map(({ label }) => label) },
    {
      heading: 'Limits',
      items: [`${plural(maxAttempts, 'attempt')} for each chunk, ${plural(maxParallel, 'chunk')} at once`],
    },
    ...(spending.length > 0 ? [{ heading: 'Spent', items: spending }] : []),
  ];
}

function use(spent: number | null, limit: number | null, format: (amount: number) => string): string[] {
  if (limit !== null) return [`${format(spent ?? 0)} of ${format(limit)}`];
  return spent ? [`${format(spent)}, with no limit`] : [];
}
