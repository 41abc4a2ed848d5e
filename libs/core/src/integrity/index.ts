export type { Finding } from './finding';
export { findingsToFlags, isScanned, scanChanges } from './flags';
export type { FileDiff } from './versions';
