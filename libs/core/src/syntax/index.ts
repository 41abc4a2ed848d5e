export { applyEdits } from './nodes';
export { languageOf } from './languages';
export { LONGEST_SOURCE, SyntaxReader } from './syntax-reader';
