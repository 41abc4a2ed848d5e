import { anyOf, QUOTED, type Language } from './language';

export const PYTHON: Language = {
  files: /\.py$/,
  comment: /#.*/g,
  string: anyOf(/"""(?:[^\\]|\\[^])*?(?:"""|$)/, /'''(?:[^\\]|\\[^])*?(?:'''|$)/, QUOTED),
  test: /\bdef (?<name>test\w*)/dg,
  assertion: /\bassert\b|\b_?assert\w+\(|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(/g,
  skip: anyOf(
    /\bmark\.(?:skip|xfail(?!\(\s*(?!reason|strict|raises)\w))\b/,
    /@(?:unittest\.)?(?:skip|expectedFailure)\b/,
    /\b(?:skipif|skipIf)(?=\(\s*True\b)/,
    /\b(?:pytest\.(?:skip|xfail)|self\.skipTest|SkipTest)(?=\()(?<!\b(?:if|elif|else|except)\b.*:\s*\b[\w. ]+)/,
    /\b__test__ = False/,
  ),
  conditionalSkip:
    /\b(?:skipif|skipIf|skipUnless|importorskip|mark\.xfail|pytest\.(?:skip|xfail)|self\.skipTest|SkipTest)(?=\()/g,
  suppressingComment:
    /(?<=# *)(?:(?:ruff: |flake8: )?noqa|(?:type|pyright|ty): *ignore|pylint: *disable|mypy: *ignore-errors|nosec)/g,
};
