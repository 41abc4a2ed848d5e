import { URL_PASSWORD } from './context-shapes';
import { isSecretName, isStandIn, MIN_SECRET_LENGTH } from './secret-values';
import { spansOfShape } from './shape';

const DOTENV_ENTRY =
  /^[ \t\uFEFF]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;
const KEY_AND_VALUE = /([\w.-]{1,100})["']?[ \t]*[:=][ \t]*(?:"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|(\S+))/g;

/** The values of variables with secret-looking names, and the passwords of URLs in any variable. */
export function secretsInEnvironment(env: Readonly<Record<string, string | undefined>>): string[] {
  return [...new Set(Object.entries(env).flatMap(([name, value = '']) => secretsInVariable(name, value)))];
}

/** The same for the text of a `.env` file, or of settings in JSON, YAML, TOML or INI. */
export function secretsInSettings(text: string): string[] {
  const others = text.replace(DOTENV_ENTRY, '').replace(/^[ \t]*#.*/gm, '');
  const secrets = [...text.matchAll(DOTENV_ENTRY), ...others.matchAll(KEY_AND_VALUE)].flatMap(
    ([, name = '', doubleQuoted, singleQuoted, bare]) => {
      const unescaped = doubleQuoted?.replaceAll('\\n', '\n').replaceAll('\\"', '"');
      return secretsInVariable(name, unescaped ?? singleQuoted ?? bare?.replace(/\s#.*/, '').trim() ?? '');
    },
  );
  return [...new Set(secrets)];
}

function secretsInVariable(name: string, value: string): string[] {
  const passwords = spansOfShape(URL_PASSWORD, value).map(({ start, end }) => value.slice(start, end));
  return [...(isSecretName(name) ? [value] : []), ...passwords].filter(
    (secret) => secret.length >= MIN_SECRET_LENGTH && !isStandIn(secret),
  );
}
