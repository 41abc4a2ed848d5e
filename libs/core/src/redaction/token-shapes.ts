import type { Shape } from './shape';

interface TokenShape extends Shape {
  readonly prefixes: readonly string[];
}

/** A token starts a word, or follows a colour code, an escaped line break or a percent-encoded character. */
const TOKEN_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\[[\d;]{0,20}[mK]|\\[nrt]|%[\dA-F]{2}))`;

function token(kind: string, prefixes: string[], exact: RegExp, alphabet = String.raw`[\w-]`): TokenShape {
  const prefix = prefixes.join('|').replaceAll('.', String.raw`\.`);
  return {
    kind,
    prefixes,
    candidate: new RegExp(`(?=${prefix})${TOKEN_START}((?:${prefix})${alphabet}*)`, 'g'),
    measure: (value) => (exact.test(value) ? value.length : 0),
  };
}

/** Shapes that ordinary code does not have by accident, so one in a diff is a blocker. */
export const CERTAIN_TOKENS: readonly TokenShape[] = [
  token('GitHub token', ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'], /^gh._[A-Za-z0-9]{30}/),
  token('GitHub token', ['github_pat_'], /^github_pat_[A-Za-z0-9]{22}\w{14}/),
  token('GitLab token', ['glpat-', 'gldt-', 'glrt-'], /^gl[a-z]+-[\w-]{20}/),
  token('AWS access key id', ['AKIA', 'ASIA'], /^[A-Z0-9]{20}$/, '[A-Za-z0-9]'),
  token('Anthropic API key', ['sk-ant-'], /^sk-ant-[a-z]+\d\d-[\w-]{32}/),
  token('OpenAI API key', ['sk-'], /^sk-[\w-]{20,200}T3BlbkFJ/),
  token('Google API key', ['AIza'], /^AIza[\w-]{35}$/),
  token('Slack token', ['xoxb-', 'xoxp-', 'xoxa-', 'xoxs-', 'xapp-'], /^x[a-z]+-\d[\w-]{20}/),
  token('Stripe key', ['sk_live_', 'rk_live_'], /^.k_live_[A-Za-z0-9]{16}/),
  token('npm token', ['npm_'], /^npm_[A-Za-z0-9]{36}/),
];

/** Shapes that are worth masking, but that a fixture or a long identifier may have too. */
export const LIKELY_TOKENS: readonly TokenShape[] = [
  token('API key', ['sk-'], /^sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16}|[A-Za-z0-9]{20})/),
  token('Google token', ['AIza', 'ya29.', 'GOCSPX-'], /^.{30}/),
  token('Stripe key', ['sk_test_', 'rk_test_', 'whsec_'], /_[A-Za-z0-9]{16}/),
  token('Countersign token', ['cs_'], /^cs_[\w-]{32}/),
  token('JWT', ['eyJ'], /^eyJ[\w-]+\.[\w-]+\.[\w-]{8}/, String.raw`[\w.-]`),
];

const TOKEN_PREFIXES = [...CERTAIN_TOKENS, ...LIKELY_TOKENS].flatMap(({ prefixes }) => prefixes);
const LONGEST_PREFIX = Math.max(...TOKEN_PREFIXES.map((prefix) => prefix.length));
const AT_TOKEN_START = new RegExp(TOKEN_START, 'y');

/** Where the text ends in the first part of a token's prefix, such as `gh`; else the text's length. */
export function openPrefixStart(text: string): number {
  for (let start = Math.max(0, text.length - LONGEST_PREFIX); start < text.length; start++) {
    const rest = text.slice(start);
    AT_TOKEN_START.lastIndex = start;
    if (AT_TOKEN_START.test(text) && TOKEN_PREFIXES.some((prefix) => prefix.startsWith(rest))) return start;
  }
  return text.length;
}
