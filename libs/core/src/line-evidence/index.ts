export * from './line-marks';
export * from './mutation-plan';
export * from './prompts';
export { breaksSyntax, changedUnits, isCode } from './units';
export type { Unit } from './units';
