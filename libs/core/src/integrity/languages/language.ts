/** The patterns of one language. All but `files` are global. Unless noted, they see neither strings nor comments. */
export interface Language {
  files: RegExp;
  /** These two split the raw text. They also match what is left open, so that a scan never backtracks far. */
  comment: RegExp;
  string: RegExp;
  /** Where a test starts. It has the `d` flag and a group `name`. */
  test: RegExp;
  /** Tests live in source files too. */
  inlineTests?: true;
  assertion: RegExp;
  /** Skips a test, or by focusing on one, all others. */
  skip: RegExp;
  /** Skips under a condition, which is no loss in a test that is new. */
  conditionalSkip: RegExp;
  /** Sees only comments. */
  suppressingComment?: RegExp;
  suppressingCode?: RegExp;
}

export const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
export const QUOTED = /"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?/g;

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}
