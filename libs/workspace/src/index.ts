export * from './checks';
export * from './commands';
export * from './edits';
export * from './git';
export * from './host';
export * from './repository';
export * from './sandbox';
export * from './workspaces';
