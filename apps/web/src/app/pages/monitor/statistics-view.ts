import type { Measure } from '@countersign/api';
import { formatCost, formatDuration, plural } from '../../ui/format';
import type { CheckFigureRowFragment, StatisticsQuery } from './monitor.generated';

type Statistics = StatisticsQuery['statistics'];
type Format = (value: number) => string;

export interface FigureRow {
  label: string;
  value: string;
  sessions: readonly { id: string; title: string }[];
}

export interface ChartView {
  title: string;
  /** The start of each day, in seconds. */
  times: number[];
  series: { label: string; values: (number | null)[] }[];
  format: Format;
  /** The top of the axis, when the values have one. */
  ceiling: number | undefined;
  /** Its values are counted, so its axis has no fractions. */
  whole: boolean;
  rows: FigureRow[];
}

const count: Format = (value) => value.toLocaleString('en', { notation: 'compact' });

const MEASURES: Record<Measure, { title: string; format: Format; ceiling?: number }> = {
  LANDED: { title: 'Sessions landed', format: count },
  FIRST_PASS: { title: 'First-pass rate', format: (share) => `${Math.round(share * 100)}%`, ceiling: 1 },
  RETRIES: { title: 'Retries', format: count },
  WAITING: { title: 'Waiting for a person', format: formatDuration },
  TOKENS: { title: 'Tokens', format: count },
  COST: { title: 'Cost', format: formatCost },
};

export function chartsOf({ days, figures }: Statistics): ChartView[] {
  return Object.entries(MEASURES).map(([measure, { title, format, ceiling }]) => {
    const own = figures.filter((figure) => figure.measure === measure);
    // A quiet day has a sum of nothing, but it has no rate.
    const quiet = ceiling === undefined ? 0 : null;
    const series = [...new Set(own.map((figure) => figure.series))].map((label) => ({
      label,
      values: days.map(
        (day) => own.find((each) => each.series === label && each.day === day)?.value ?? quiet,
      ),
    }));
    const rows = own
      .map((each) => ({
        label: `${each.day} · ${each.series}`,
        value: format(each.value),
        sessions: each.sessions ?? [],
      }))
      .reverse();
    return {
      title,
      format,
      ceiling,
      whole: format === count,
      series,
      rows,
      times: days.map((day) => Date.parse(day) / 1000),
    };
  });
}

export function rankingsOf({
  slowestChecks,
  flakiestChecks,
}: Statistics): { title: string; empty: string; rows: FigureRow[] }[] {
  return [
    {
      title: 'Slowest checks',
      empty: 'No check has run in this period.',
      rows: checkRows(slowestChecks, (median) => `Median ${formatDuration(median)}`),
    },
    {
      title: 'Flakiest checks',
      empty: 'No check has both passed and failed on one tree.',
      rows: checkRows(flakiestChecks, (trees) => `Both results on ${plural(trees, 'tree')}`),
    },
  ];
}

function checkRows(checks: readonly CheckFigureRowFragment[], format: Format): FigureRow[] {
  return checks.map(({ project, check, value, sessions }) => ({
    label: `${check} · ${project}`,
    value: format(value),
    sessions,
  }));
}
