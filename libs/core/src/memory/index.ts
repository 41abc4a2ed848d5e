export { revivedBy, supersederOf } from './conflicts';
export {
  MEMORY_FILE_FORMATS,
  type MemoryFileFormat,
  parseMemoryFile,
  renderMemoryFile,
} from './files/memory-file';
export { parseExpiry } from './files/memory-row';
export { findInstructions, isOnlyInstructions } from './instructions';
export * from './memory';
export { isSameFinding, observedFinding, observedFix } from './observations';
export { memorySection, withinBudget } from './prompt';
export { quoteMemory, withoutQuotes } from './quotes';
export { type IndexedMemory, MemoryIndex, type MemoryQuery } from './search/memory-index';
export { queryTerms } from './search/terms';
export { type Embedding, quantise } from './search/vectors';
export { checkStatement, identityOf, outranks, traitsAfter } from './statements';
