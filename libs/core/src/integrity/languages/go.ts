import { anyOf, QUOTED, SLASH_COMMENT, type Language } from './language';

export const GO: Language = {
  files: /\.go$/,
  comment: SLASH_COMMENT,
  string: anyOf(QUOTED, /`[^`]*`?/),
  test: /\bfunc (?:\([^()]*\) )?(?<name>(?:Test(?!Main\b)|Fuzz|Example)\w*)\(/dg,
  assertion: anyOf(
    /\b(?:t|tb|f)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/,
    /\b(?:assert|require)\.(?!New\b)\w+\(/,
    /(?<!func )\b(?:assert|check|expect|verify)\w*\(t\b/,
  ),
  skip: /\b(?=[\w.()]+\.Skip)(?<!\bif\b.*\s*)(?:t|f|\w+\.T\(\))\.Skip(?:f|Now)?(?=\()/g,
  conditionalSkip: /\b(?:t|f|\w+\.T\(\))\.Skip(?:f|Now)?(?=\()/g,
  suppressingComment: /(?<=\/\/ ?)(?:nolint|lint:(?:file-)?ignore|#nosec|revive:disable)/g,
};
