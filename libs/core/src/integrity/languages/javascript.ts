import { anyOf, QUOTED, SLASH_COMMENT, type Language } from './language';

const TEMPLATE = /`(?:[^`\\]|\\[^])*`?/;
const REGEX_LITERAL = /(?<=[(,=:!&|?[] ?|return |=> )\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//;

/** TypeScript too. */
export const JAVASCRIPT: Language = {
  files: /\.[cm]?[jt]sx?$/,
  comment: SLASH_COMMENT,
  string: anyOf(QUOTED, TEMPLATE, REGEX_LITERAL),
  test: /(?<![\w.$])(?:[xf]?(?:it|test)|specify|Deno\.test|[a-z]\w*Test(?=\(\s*"\s*,))(?:\.(?!describe|step|before|after)\w+)*(?:\((?:[^()]|\([^()]*\)){0,2000}\))?\(\s*(?<name>"\s*)/dg,
  assertion: anyOf(
    /(?<![\w.$])(?:expect|assert)\w*(?:\.(?!any|\w+Containing|stringMatching)\w+)*\s*[(<]/,
    /\bt\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|like|regex|notRegex|snapshot|fail)\(/,
    /\bt\.(?:\w*[eE]qual|throws\w*|notThrows\w*|same|match|rejects)[(<]/,
    /\.should\b/,
  ),
  skip: anyOf(
    /(?<![\w.$])(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|only|fixme|failing|fails)\b/,
    /(?<![\w.$]|function )(?:xit|xtest|xdescribe|fit|fdescribe)(?=\(\s*"|\.each)/,
    /\b(?=skip:|only:|todo:)(?<=\b(?:it|test|describe|suite)\(\s*"\s*,\s*\{[^{}]{0,200})(?:skip|only|todo): *(?:true|")/,
    /\b(?:t|this|ctx|context)\.(?:skip|todo)(?=\()(?<!\bif\b.*\s*\b\w+\.\w+)/,
  ),
  conditionalSkip: anyOf(
    /\b(?:it|test|describe|suite)\.(?:skipIf|runIf)\b/,
    /\b(?:t|this|ctx|context)\.skip(?=\()/,
    /\b(?=skip:|only:|todo:)(?<=\b(?:it|test|describe|suite)\(\s*"\s*,\s*\{[^{}]{0,200})skip: *(?!true|false|"| )/,
  ),
  suppressingComment:
    /(?=\S)(?<=(?:\/\/|\/\*)[\s*]{0,20})(?:(?:es|ox)lint-disable|@ts-(?:ignore|nocheck|expect-error)|biome-ignore|tslint:disable|deno-lint-ignore)/g,
};
