export { History, type CommitSummary } from './history';
export { Ancestry } from './ancestry';
export { type Change, Removals } from './removals';
