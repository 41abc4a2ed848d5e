export { applyChanges } from './apply-changes';
export type { AppliedChange } from './batch';
export { resolveInside } from './resolve-inside';
