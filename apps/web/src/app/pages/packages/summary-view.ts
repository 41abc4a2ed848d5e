import { capitalized } from '../../ui/format';
import type { HeadedList } from '../../ui/headed-lists';
import type { SixHeadingsFragment } from './packages.generated';

const HEADINGS = ['details', 'good', 'bad', 'ugly', 'validation', 'next'] as const;

export function toSummaryLists(summary: SixHeadingsFragment): HeadedList[] {
  return HEADINGS.map((heading) => ({ heading: capitalized(heading), items: summary[heading] }));
}
