export { catchUp, followCheckpoint, followedCheckpoint } from './catch-up';
export type { FileWrite, Snapshot } from './types';
export { Workspace } from './workspace';
export { PreparedCheckout } from './prepared-checkout';
