export { History, type CommitSummary } from './history';
export { Ancestry } from './ancestry';
