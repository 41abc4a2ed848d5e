export * from './blockers';
export * from './commit-message';
export * from './evidence';
export * from './gate';
export * from './narrative';
export * from './rule-flags';
export * from './statuses';
export * from './transitions';
