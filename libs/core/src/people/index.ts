export * from './approver';
export * from './names';
export * from './roles';
