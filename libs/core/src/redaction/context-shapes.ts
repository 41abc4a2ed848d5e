import { isStandIn, looksGenerated, MIN_SECRET_LENGTH } from './secret-values';
import type { Shape } from './shape';

const SECRET_NAME =
  '(?:(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER)[_-]?KEY|SECRET|TOKEN|PASS(?:WORD|WD|PHRASE))';
const QUOTE = String.raw`(?:\\?["'])?`;
const VALUE = String.raw`([^\s"'\x60,;&<>()[\]{}\\\x1b]*)`;

export const URL_PASSWORD: Shape = {
  kind: 'URL password',
  candidate: /:\/\/[^\s:/"']{0,128}:([^\s/"'<>,]*)/g,
  measure: (value) => (/^(?:\$\{|\$[A-Z_]+@|\{)/.test(value) ? 0 : Math.max(0, value.lastIndexOf('@'))),
};

/** Secrets that are recognised by what surrounds them. */
export const CONTEXT_SHAPES: readonly Shape[] = [
  URL_PASSWORD,
  {
    kind: 'Telegram bot token',
    candidate: /(?<!\d)\d{6,12}:([\w-]*)/g,
    measure: (value) => (value.length === 35 || /^AA.{30}/.test(value) ? value.length : 0),
  },
  {
    kind: 'Slack webhook',
    candidate: /hooks\.slack\.com\/services\/([\w/]*)/g,
    measure: (value) => (value.length >= 24 ? value.length : 0),
  },
  {
    kind: 'Authorization header',
    candidate: /authorization["']?[:=] ?["']?(?:bearer|basic|token) ([\w.~+/=-]*)/gi,
    measure: (value) => (value.length >= MIN_SECRET_LENGTH && !isStandIn(value) ? value.length : 0),
  },
  {
    kind: 'Bearer token',
    candidate: /\bBearer ([\w.~+/=-]*)/g,
    measure: (value) => (value.length >= 24 || looksGenerated(value) ? value.length : 0),
  },
  {
    kind: 'Environment variable',
    candidate: new RegExp(`${SECRET_NAME}=${QUOTE}${VALUE}`, 'g'),
    measure: (value, next) =>
      value.length >= MIN_SECRET_LENGTH && next !== '(' && !isStandIn(value) ? value.length : 0,
  },
  {
    // Source code assigns to such names all the time, so here the value itself must look like a secret.
    kind: 'Assignment',
    candidate: new RegExp(`${SECRET_NAME}${QUOTE} {0,4}[=:] {0,4}${QUOTE}${VALUE}`, 'gi'),
    measure: (value, next) => (next !== '(' && looksGenerated(value) ? value.length : 0),
  },
];
