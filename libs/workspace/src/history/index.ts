export { History, type BlamedLine, type CommitSummary } from './history';
