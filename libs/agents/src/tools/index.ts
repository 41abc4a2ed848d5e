export { boundedOutput, OUTPUT_LENGTH } from './bounded-output';
export { changedPaths, describeChanges } from './describe-changes';
export { FileFinder } from './file-finder';
export { reachedPaths } from './reached-paths';
export { pageOf, readFilePage, readPicture } from './read-file';
