export { assertText, describeBinary } from './binary';
export { contentBytes, type FileChange, fileChangeSchema, type FileChangeType } from './file-change';
export { assertNoNewMask } from './mask-guard';
export { applyHunks } from './patch/apply-hunks';
export type { FilePatch } from './patch/file-patch';
export { parsePatch } from './patch/parse-patch';
export { isGitDirectoryName, normalizeRelativePath, parentFolders } from './paths';
export { appendText, replaceText } from './text-edits';
