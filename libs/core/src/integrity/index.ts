export type { Finding } from './finding';
export { findingsToFlags, isScanned, scanChanges } from './flags';
export type { Scan } from './flags';
export type { TestEdit } from './test-edits';
export type { FileDiff } from './versions';
