export type { Identity } from './commits';
export type { Landing, LandingResult } from './landing/landing';
export { type HooksLocation, Repository } from './repository';
export { looseHead } from './loose-head';
export { RemoteBranch } from './remote';
