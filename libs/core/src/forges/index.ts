export * from './addresses';
export type * from './facts';
export * from './progress';
export * from './prompts';
export * from './standing';
export * from './texts';
