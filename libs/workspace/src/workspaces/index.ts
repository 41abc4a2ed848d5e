export { catchUp, followCheckpoint, followedCheckpoint } from './catch-up';
export type { FileWrite, Snapshot } from './types';
export { setupKeyFile, Workspace } from './workspace';
export { PreparedCheckout } from './prepared-checkout';
export { type ConvertedEdit, convertedEdits } from './converted-edits';
export { PlainText } from './plain-text';
export { gitGuard } from './git-guard';
