import { isTestFile } from '../config';
import { parseManifest } from './manifest';

const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'mts'];
const SETTINGS: Record<string, readonly string[]> = {
  jest: [...SCRIPT_ENDINGS, 'json'].map((ending) => `jest.config.${ending}`),
  vitest: SCRIPT_ENDINGS.map((ending) => `vitest.config.${ending}`),
  mocha: ['js', 'cjs', 'json', 'jsonc', 'yml', 'yaml'].map((ending) => `.mocharc.${ending}`),
  eslint: SCRIPT_ENDINGS.map((ending) => `eslint.config.${ending}`),
};
/** With its value: a list in JSON or YAML, or one word. */
const LOADING_KEY =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|require|import|from|file|preset|testEnvironment|resolver|extends)\b["']? *[:(]? *(\[[^\]]*\]|(?:\n *- .*)+|[^\s,]+)/g;
/** Elsewhere, what a script imports is the code that it examines. */
const TOOLING = /^(scripts?|tools?|\.?ci|hack)\//;

export type Read = (projectPath: string) => Promise<string | null>;

/** What the settings of the named tools load. Tests and their helpers are left to be judged by a run. */
export async function loadedBySettings(words: ReadonlySet<string>, read: Read): Promise<string[]> {
  const texts: string[] = [];
  for (const [tool, names] of Object.entries(SETTINGS).filter(([name]) => words.has(name))) {
    texts.push(JSON.stringify(parseManifest(await read('package.json'))[tool] ?? ''));
    for (const name of names) texts.push((await read(name)) ?? '');
  }
  return [...texts.join('\n').matchAll(LOADING_KEY)]
    .flatMap(
      ([, value = '']) => value.replaceAll('<rootDir>', '.').match(/\.\/[\w./-]+|[\w./-]+\.\w+/g) ?? [],
    )
    .flatMap((name) => modulesAt(resolved('', name)))
    .filter((file) => !isTestFile({ tests: null }, file));
}

/** The other tooling that a script imports. */
export function importedBy(script: string, text: string): string[] {
  if (!TOOLING.test(script)) return [];
  const folder = script.slice(0, script.lastIndexOf('/'));
  const files = script.endsWith('.py')
    ? (text.match(/(?<=^(?:from|import) \.?)\w[\w.]*/gm) ?? [])
        .map((module) => `${module.replaceAll('.', '/')}.py`)
        .flatMap((file) => [file, resolved(folder, file)])
    : (text.match(/(?<=(?:require\(|import\(?|from) *['"])\.[^'"]+/g) ?? []).flatMap((name) =>
        modulesAt(resolved(folder, name)),
      );
  return files.filter((file) => TOOLING.test(file));
}

export function resolved(folder: string, name: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${name}`.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

export function modulesAt(file: string): string[] {
  return /\.([cm]?[jt]s|json|sh|py)$/.test(file) ? [file] : [file, `${file}.js`, `${file}.ts`];
}
