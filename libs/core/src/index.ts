export * from './errors';
export * from './config';
export * from './edits';
export * from './permissions';
export * from './redaction';
export * from './sessions';
export * from './text';
export * from './turns';
