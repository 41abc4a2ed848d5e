export * from './built-in-prompts';
export * from './roles';
export * from './briefing';
