export * from './built-in-prompts';
export * from './roles';
