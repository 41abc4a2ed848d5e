export * from './apply-event';
export * from './draft';
export * from './impact';
export type { ChunkCoverage, PlanFacts, ProposedPlan } from './plan';
export { criteriaInPlace, type PlannedPackageFacts, type RequirementProgress } from './progress';
export * from './prompts';
export * from './questions';
export * from './standing';
export * from './state';
