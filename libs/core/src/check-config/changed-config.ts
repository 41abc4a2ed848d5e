import type { Finding } from '../integrity/finding';
import { isRecord, listOf } from '../text';
import { MAKEFILE, withoutUnusedRules } from './makefile';
import { parseManifest, scriptsOf, type Manifest } from './manifest';
import { callsScript, throughScripts, type Reach } from './reach';
import { EXCERPTS, toolsCalledBy } from './tools';

const SECTIONED = /^(pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/;
const SECTION = /^\[+(.+?)\]+.*(\n(?!\[).*)*/gm;
/** Comments, and the lines that only say which version of a tool is used. */
const NO_SETTING = /^\s*(#(?!!)|\/\/|\/\*(?!.*\*\/.)|\*\s|\*\/$|<!--|<version>|minversion\b|$)/;
/** They run at every install, and can rewrite the tools that it brought. */
const INSTALL_SCRIPT = /^((pre|post)?install|prepare)$/;
/** A package that comes from elsewhere than its name says. */
const SUBSTITUTE = /^(file|link|npm|portal|patch):|^\.{0,2}\//;
/** A file there takes the place of what setup would have installed. */
const INSTALLED = /(^|\/)(node_modules|site-packages|_?pytest|[^/]+\.(dist|egg)-info)\//;

/** A changed file. A side that it lacks is null. */
interface ConfigChange {
  path: string;
  projectPath: string;
  before: string | null;
  after: string | null;
}

/** Whether a file is worth reading for `changedCheckConfig`. */
export function mayHoldConfig(projectPath: string, reach: Reach): boolean {
  return nameOf(projectPath) === 'package.json' || excerptOf(projectPath, reach) !== null;
}

/** A change to what the checks run, or to the settings of their tools. */
export function changedCheckConfig(change: ConfigChange, reach: Reach): Finding[] {
  const { path, projectPath, before, after } = change;
  const found = (what: string, line: string | undefined): Finding[] => {
    const index = line === undefined ? -1 : (after ?? '').split('\n').findIndex((one) => one.includes(line));
    return [
      { code: 'CHECK_CONFIG_CHANGED', message: `The change edits ${what}.`, path, line: index + 1 || null },
    ];
  };
  if (nameOf(projectPath) === 'package.json') {
    const keys =
      before === null || after === null
        ? []
        : changedKeys(parseManifest(before), parseManifest(after), reach);
    const quoted = keys.map((key) => `"${key}"`);
    return keys.length > 0
      ? found(`${listOf(quoted)} in ${path}, and so what the checks run`, quoted[0])
      : [];
  }
  const excerpt = excerptOf(projectPath, reach);
  const settingsIn = (text: string | null): string[] =>
    (excerpt?.(text ?? '') ?? '').split('\n').filter((line) => !NO_SETTING.test(line));
  const [old, now] = [settingsIn(before), settingsIn(after)];
  // A quote means nothing in a list of settings, but much in a script.
  const essence = (lines: string[]): string =>
    reach.files.has(projectPath) ? lines.join('\n') : lines.join('').replace(/[\s'"`,;]/g, '');
  if (essence(old) === essence(now)) return [];
  const known = new Set(old);
  const what = reach.files.has(projectPath)
    ? `${path}, which a check runs`
    : `the settings of a check in ${path}`;
  return found(
    what,
    now.find((line) => !known.has(line)),
  );
}

/** The base's version of a file, except that a package.json keeps the change's dependencies and entry points. */
export function withConfigOf({ projectPath, before, after }: ConfigChange, reach: Reach): string | null {
  if (nameOf(projectPath) !== 'package.json') return before;
  const base = parseManifest(before);
  const restored = ['scripts', ...toolKeys(reach)].map((key): [string, unknown] => [key, base[key]]);
  return `${JSON.stringify({ ...parseManifest(after), ...Object.fromEntries(restored) }, null, 2)}\n`;
}

function changedKeys(before: Manifest, after: Manifest, reach: Reach): string[] {
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  // That of a workspace may call scripts that the root's never names.
  const words = throughScripts(reach.words, old);
  const isRun = (name: string): boolean =>
    /^(pre|post)?test$/.test(name) || INSTALL_SCRIPT.test(name) || callsScript(words, name);
  const isPlaceholder = (name: string): boolean => old.get(name)?.includes('no test specified') === true;
  const substitutes = substitutesIn(before, words);
  return [
    ...[...new Set([...old.keys(), ...now.keys()])].filter(
      (name) => old.get(name) !== now.get(name) && isRun(name) && !isPlaceholder(name),
    ),
    ...toolKeys(reach).filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key])),
    ...[...substitutesIn(after, words)]
      .filter(([name, source]) => substitutes.get(name) !== source)
      .map(([name]) => name),
  ];
}

function substitutesIn(manifest: Manifest, words: ReadonlySet<string>): Map<string, unknown> {
  const listed = (key: string): [string, unknown][] =>
    isRecord(manifest[key]) ? Object.entries(manifest[key]) : [];
  const tools = [
    ...['devDependencies', 'overrides', 'resolutions'].flatMap(listed),
    ...listed('dependencies').filter(([name]) => words.has(name)),
  ];
  return new Map(tools.filter(([, source]) => SUBSTITUTE.test(String(source))));
}

function toolKeys({ words }: Reach): string[] {
  return toolsCalledBy(words).flatMap(({ keys = [] }) => keys);
}

/** What picks the part of a file that bears on the checks. Null when none does. */
function excerptOf(projectPath: string, { words, files }: Reach): ((text: string) => string) | null {
  const name = nameOf(projectPath);
  const tools = toolsCalledBy(words);
  if (files.has(projectPath) || INSTALLED.test(projectPath) || tools.some((tool) => tool.files?.test(name)))
    return String;
  if (MAKEFILE.test(name) && words.has('make')) return (text) => withoutUnusedRules(text, words);
  const patterns = EXCERPTS.filter(([paths]) => paths.test(projectPath)).map(([, parts]) => parts);
  if (patterns.length === 0 && !SECTIONED.test(name)) return null;
  return (text) => {
    const sections = [...(SECTIONED.test(name) ? text.matchAll(SECTION) : [])].filter(([, title = '']) =>
      tools.some((tool) => tool.sections?.test(title)),
    );
    return [...sections, ...patterns.flatMap((parts) => [...text.matchAll(parts)])]
      .map(([part]) => part)
      .join('\n');
  };
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
