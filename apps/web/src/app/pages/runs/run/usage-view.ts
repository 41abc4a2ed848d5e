import { formatCost, formatDuration } from '../../../ui/format';
import type { RunSpendingFragment } from './run.generated';

export interface Gauge {
  name: string;
  used: string;
  remark: string;
  /** Of the budget, from 0 to 1. Undefined without one. */
  share: number | undefined;
}

/** `sinceFetchMs` keeps the clock going between two fetches. */
export function toGauges(
  { iteration, maxIterations, budget, usage }: RunSpendingFragment,
  sinceFetchMs: number,
): Gauge[] {
  const count = (amount: number): string => amount.toLocaleString('en');
  const time = (amount: number): string =>
    amount < 500 ? '0 s' : formatDuration(Math.round(amount / 1000) * 1000);
  const tokens = usage.inputTokens + usage.outputTokens;
  const cost = gauge('Cost', usage.costUsd ?? 0, budget.costUsd, formatCost);
  return [
    {
      name: 'Attempt',
      used: String(Math.max(iteration, 1)),
      remark: `of ${maxIterations}`,
      share: undefined,
    },
    gauge('Tokens', tokens, budget.tokens, count),
    usage.costUsd === null && tokens > 0
      ? { ...cost, used: 'Unknown', remark: '· no price', share: undefined }
      : cost,
    gauge('Time at work', usage.durationMs + sinceFetchMs, budget.durationMs, time),
  ];
}

function gauge(name: string, used: number, limit: number | null, format: (amount: number) => string): Gauge {
  if (limit === null) return { name, used: format(used), remark: '· no limit', share: undefined };
  return { name, used: format(used), remark: `of ${format(limit)}`, share: Math.min(used / limit, 1) };
}
