import { anyOf, SLASH_COMMENT, type Language } from './language';

export const RUST: Language = {
  files: /\.rs$/,
  comment: SLASH_COMMENT,
  // A lone apostrophe starts a lifetime.
  string: anyOf(/\bb?r(?<fence>#*)"[^]*?(?:"\k<fence>|$)/, /"(?:[^"\\]|\\[^])*"?/, /'(?:[^'\\]|\\.)'/),
  test: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^{};]{0,1000}?\bfn (?<name>\w+)/dg,
  inlineTests: true,
  assertion: /\b(?:prop_)?assert\w*!|\bassert_\w+\(|#\[should_panic/g,
  skip: /#\[ignore\b/g,
  conditionalSkip: /#\[cfg_attr\([^\]]{0,200}\bignore\b/g,
  suppressingCode: /#!?\[(?:allow|expect)\([^()]{0,200}\)/g,
};
