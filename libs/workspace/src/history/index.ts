export { History, type CommitSummary } from './history';
