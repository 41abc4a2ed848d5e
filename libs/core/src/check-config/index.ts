export { changedCheckConfig, mayHoldConfig, withConfigOf } from './changed-config';
export { reachOf } from './reach';
export type { Reach } from './reach';
