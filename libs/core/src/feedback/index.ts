export * from './follow-line';
export * from './hunks-as-text';
export * from './prompts';
export * from './diff-parts';
