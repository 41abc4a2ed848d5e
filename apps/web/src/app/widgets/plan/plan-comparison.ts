import { CircleMinus, CirclePlus, Equal, Pencil } from 'lucide';
import type { Status } from '../../ui/status';
import type { StepView } from './plan-view';

export interface StepChange {
  key: string;
  description: string;
  change: Status;
  /** What there is to read. A step that is the same has neither. */
  before?: StepView;
  after?: StepView;
}

const ADDED: Status = { label: 'Added', tone: 'success', icon: CirclePlus };
const REMOVED: Status = { label: 'Removed', tone: 'danger', icon: CircleMinus };
const CHANGED: Status = { label: 'Changed', tone: 'warning', icon: Pencil };
const SAME: Status = { label: 'The same', tone: 'neutral', icon: Equal };

/** Pairs steps by key, in the order of the later plan. What it dropped comes last. */
export function compareSteps(earlier: readonly StepView[], later: readonly StepView[]): StepChange[] {
  const known = new Map(earlier.map((step) => [step.key, step]));
  const kept = new Set(later.map(({ key }) => key));
  return [
    ...later.map((after): StepChange => {
      const { key, description } = after;
      const before = known.get(key);
      if (before && contentOf(before) === contentOf(after)) return { key, description, change: SAME };
      return { key, description, change: before ? CHANGED : ADDED, before, after };
    }),
    ...earlier
      .filter(({ key }) => !kept.has(key))
      .map((before) => ({ key: before.key, description: before.description, change: REMOVED, before })),
  ];
}

function contentOf({ description, facts, input }: StepView): string {
  return JSON.stringify([description, facts, input]);
}
