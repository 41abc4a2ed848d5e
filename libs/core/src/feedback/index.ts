export * from './follow-line';
export * from './prompts';
