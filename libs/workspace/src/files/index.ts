export { diskUsage, removeAll } from './folders';
export { hasCode, readIfPresent } from './if-present';
