export type { FileWrite, OversizedFile, Snapshot, WorkspaceOptions } from './types';
export { Workspace } from './workspace';
export { diskUsage } from './disk';
