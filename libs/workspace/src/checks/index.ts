export { CheckCheckouts } from './check-checkouts';
export type { CheckResult, CheckoutRequest } from './check-checkouts';
export { findHooks } from './find-hooks';
export type { HookSet } from './hook-set';
export { copiedSecrets, prepareDirectory, setupKey } from './preparation';
export type { Preparation } from './preparation';
export { foldersWithRules, readProjectRules } from './project-rules';
export { filesMentioning } from './mentions';
export { overlayTree, rewriteTree } from './tree-edits';
