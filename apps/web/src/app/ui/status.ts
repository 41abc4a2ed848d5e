import type { IconNode } from 'lucide';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

/** A state as people see it. It always has a word and a shape, so colour is never the only sign. */
export interface Status {
  label: string;
  tone: Tone;
  icon: IconNode;
}
