export { DEFAULT_ACTION_LIMITS } from '../config/project/actions';
export * from './arguments';
export * from './preview';
export * from './service-log';
export * from './statuses';
