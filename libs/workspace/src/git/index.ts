export { baseRef } from './fetch';
export { Git, GitError } from './git';
export type { GitCall, GitEnvironment, GitResult } from './git';
export { Store } from './store';
export type {
  AddedLine,
  ChangedFile,
  Conflict,
  FileHunks,
  Hunk,
  MergeResult,
  ObjectFormat,
  TreeFile,
} from './types';
