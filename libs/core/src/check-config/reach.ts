import { importedBy, loadedBySettings, modulesAt, resolved, type Read } from './loaded-files';
import { rulesOf } from './makefile';
import { parseManifest, scriptsOf } from './manifest';

const MOST_FILES = 50;
const WORD = /[\w@.*:/+-]+/g;
const SHELL = /^(sh|bash|dash|zsh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun|turbo|nx|lerna)$/;
const TOOL =
  /^(make|just|go|cargo|mvnw?|gradlew?|uv|poetry|tox|nox|pytest|jest|vitest|mocha|ava|bats|prove|rspec|bundle|dotnet|ctest)$/;
const RUNNER = /^(--test|jest|vitest|_?mocha|ava|tape?|py\.?test|unittest|nextest|gotestsum|rspec|bats)$/;
/** The file after one of these is loaded before the tests, or holds a tool's settings. */
const LOADING_OPTION =
  /^(-r|-c|--(require|import|loader|config|rcfile|file|opts|project|global-setup|env-file))$/;
const CHANGE_OF_FOLDER = /(?<=\b(?:cd|pushd) +['"]?)[\w.][\w./-]*/g;
/** Python looks for it in the project first. */
const PYTHON_MODULE = /(?<=\bpython[\d.]* +(?:-\w+ +)*-m +)[\w.]+/g;
const BEFORE_PROGRAM = /^(\w+=.*|!|if|then|else|do|exec|env|time|npx|cross-env|nyc|c8)$/;

/** What a command comes to run, through package scripts, make targets and shell scripts. */
export interface Reach {
  /** Every word of all that, and so the names of its tools, scripts and targets. */
  words: ReadonlySet<string>;
  /** The files that it executes or takes settings from, relative to the project. */
  files: ReadonlySet<string>;
  /** False for a command that only looks at files, as grep does. */
  runsCode: boolean;
  callsTestRunner: boolean;
}

/** It errs on the side of more: any word that names a script or a target counts as a call. */
export async function reachOf(command: string, read: Read): Promise<Reach> {
  const words = new Set<string>();
  const files = new Set<string>();
  const texts = new Set([command]);
  const has = (pattern: RegExp): boolean => [...words].some((word) => pattern.test(word));
  const folders = new Set(['']);
  const follow = async (file: string): Promise<void> => {
    const content = files.has(file) || files.size >= MOST_FILES ? null : await read(file);
    if (content === null) return;
    files.add(file);
    if (/\.(ba|z)?sh$/.test(file) || /^#!.*sh\b/.test(content)) texts.add(content.replace(/^\s*#.*/gm, ''));
    for (const imported of importedBy(file, content)) await follow(imported);
  };
  for (const text of texts) {
    for (const word of text.match(WORD) ?? []) words.add(word).add(word.slice(word.lastIndexOf('/') + 1));
    for (const folder of text.match(CHANGE_OF_FOLDER) ?? []) folders.add(folder);
    for (const folder of folders) for (const file of filesRunBy(text)) await follow(resolved(folder, file));
    for (const module of text.match(PYTHON_MODULE) ?? []) {
      for (const file of ['.py', '/__main__.py'].map((ending) => module.replaceAll('.', '/') + ending)) {
        await follow(file);
        files.add(file);
      }
    }
    if (has(PACKAGE_MANAGER)) {
      for (const [name, script] of scriptsOf(parseManifest(await read('package.json'))))
        if (callsScript(words, name)) texts.add(script);
    }
    if (words.has('make')) {
      const makefile =
        (await read('Makefile')) ?? (await read('makefile')) ?? (await read('GNUmakefile')) ?? '';
      const rules = rulesOf(makefile).filter(({ targets }) => !targets[0]?.startsWith('.'));
      if (/\bmake( +-\S+)* *($|[;&|])/m.test(text)) words.add(rules[0]?.targets[0] ?? '');
      for (const { targets, body } of rules) if (targets.some((target) => words.has(target))) texts.add(body);
      texts.add((makefile.match(/(?<=^\w+ *[:?+]?=).*/gm) ?? []).join('\n'));
    }
  }
  for (const file of await loadedBySettings(words, read)) await follow(file);
  return {
    words,
    files,
    runsCode: files.size > 0 || [INTERPRETER, PACKAGE_MANAGER, TOOL].some(has),
    callsTestRunner: has(RUNNER),
  };
}

/** With the scripts that npm runs around it, and those that `lint:*` stands for. */
export function callsScript(words: ReadonlySet<string>, name: string): boolean {
  const called = name.replace(/^(pre|post)/, '');
  const isMatch = (word: string): boolean =>
    /\w:\*+$/.test(word) && name.startsWith(word.replace(/^npm:|\*+$/g, ''));
  return [name, called, `npm:${name}`].some((one) => words.has(one)) || [...words].some(isMatch);
}

/** With the words of all the scripts of a manifest that they call. */
export function throughScripts(
  called: ReadonlySet<string>,
  scripts: ReadonlyMap<string, string>,
): Set<string> {
  const words = new Set(called);
  for (let known = 0; known < words.size;) {
    known = words.size;
    for (const [name, script] of scripts)
      if (callsScript(words, name)) for (const word of script.match(WORD) ?? []) words.add(word);
  }
  return words;
}

function filesRunBy(text: string): string[] {
  const named = text.split(/[\n;&|()]+/).flatMap((simple) => {
    const typed = simple
      .trim()
      .replace(/^[@+-]+|["']/g, '')
      .replace(/(--[\w-]+)=/g, '$1 ')
      .split(/\s+/);
    const [program = '', ...rest] = typed.slice(typed.findIndex((word) => !BEFORE_PROGRAM.test(word)));
    const isLoaded = (index: number): boolean => LOADING_OPTION.test(rest[index - 1] ?? '');
    const interprets = SHELL.test(program) || INTERPRETER.test(program);
    // With these, the files that follow are what it examines.
    const examines = rest.some((word) => /^(-m|-c|-n|--check|--test)$/.test(word));
    return [
      ...(program.includes('/') ? [program] : []),
      ...(/^(grep|wc|cp|rm|cmp|diff|head|tail|sh|bash|test|\[)$/.test(program)
        ? []
        : rest.filter((_, index) => isLoaded(index))),
      ...(interprets && !examines
        ? rest.filter((word, index) => !word.startsWith('-') && !isLoaded(index)).slice(0, 1)
        : []),
    ];
  });
  return named.filter((file) => !file.startsWith('/')).flatMap(modulesAt);
}
