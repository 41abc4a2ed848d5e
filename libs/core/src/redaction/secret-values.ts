/** Masking a shorter value would garble ordinary text. */
export const MIN_SECRET_LENGTH = 8;

const SECRET_WORD =
  /(?:^|_)(?:[A-Z]*(?:SECRET|TOKEN|PASSWORD|PASSWD|APIKEY)|PASS|PASSPHRASE|CREDENTIALS?|KEY|PAT|AUTH|DSN)(?:_|$)/;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|SOCK|URL|URI|HOST|DOMAIN|NAME|USER|USERNAME|ID|ENV|TYPE|MODE|METHOD|PROVIDER|HEADER|PREFIX)$|(?:^|_)PUBLIC_KEY|^GIT_CONFIG_KEY_/;
const REFERENCE =
  /^(?:\$(?:[{(]|$)|\$[A-Z_]+$|%\w+%$|<.*>$|\{\{|\*+$|~?\/[a-z.]+\/|\.\.?\/|process\.env|os\.environ|import\.meta)/;
const PLACEHOLDER =
  /^(?:postgres|password|pass|secret|change[-_]?me|undefined|required|example|placeholder|x+|your[-_].*)$/i;
const MEMBER_ACCESS = /^[A-Za-z_]\w*[?!]?\.[A-Za-z_]/;
const WORDS = /^_?[A-Za-z][a-z]+\d{0,3}(?:(?:[_-][A-Za-z]|[A-Z])[a-z]+\d{0,3}){1,8}$/;

/** Whether a variable of this name holds a secret: `GITHUB_TOKEN` does, `TOKEN_FILE` does not. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Whether a value only stands for a secret, as `$TOKEN` and `changeme` do. */
export function isStandIn(value: string): boolean {
  return REFERENCE.test(value) || PLACEHOLDER.test(value);
}

/** Whether a value looks made by a machine, unlike an identifier or an expression in source code. */
export function looksGenerated(value: string): boolean {
  const mixed = /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value);
  return value.length >= 12 && mixed && !isStandIn(value) && !MEMBER_ACCESS.test(value) && !WORDS.test(value);
}
