export { baseRef } from './fetch';
export { Git, GitError } from './git';
export type { GitEnvironment, GitResult } from './git';
export { linesAdded } from './looks-binary';
export { type ConvertedFile, ReadableFiles } from './readable';
export { Store } from './store';
export type { ChangedFile, Conflict, FileHunks, MergeResult, ObjectFormat, TreeFile } from './types';
