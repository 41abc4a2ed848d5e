import { anyOf, QUOTED, SLASH_COMMENT, type Language } from './language';

export const JAVA: Language = {
  files: /\.java$/,
  comment: SLASH_COMMENT,
  string: anyOf(/"""[^]*?(?:"""|$)/, QUOTED),
  test: /(?:@(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b[^;]{0,1000}?\bvoid |\bpublic void (?=test))(?<name>\w+)/dg,
  assertion: /\b(?:assert\w*|verify\w*|fail)\s*\(|\bassert /g,
  skip: anyOf(
    /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b/,
    /\benabled *= *false(?<=@Test\([^()]{0,200})/,
    /\bassume(?:True\(false|False\(true)\)/,
  ),
  conditionalSkip: /@(?:Disabled|Enabled)(?:On|If|For|In)\w*|\bassume(?:True|False|That)(?=\()/g,
  suppressingComment: /(?<=\/\/ ?)(?:NOSONAR|NOPMD|CHECKSTYLE[:.] ?OFF|noinspection)/g,
  suppressingCode: /@Suppress(?:FB)?Warnings\b/g,
};
