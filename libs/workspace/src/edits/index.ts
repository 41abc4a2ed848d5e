export { applyChanges } from './apply-changes';
export { resolveInside } from './resolve-inside';
