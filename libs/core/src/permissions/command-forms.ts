import { splitCommand } from './split-command';

/** Words after which another command follows, perhaps behind options. */
const WRAPPERS = new Set(
  '! { if then elif else while until do builtin command doas env exec find nice nohup npx setsid stdbuf sudo time timeout xargs'.split(
    ' ',
  ),
);
const SHELLS = new Set(['sh', 'bash', 'dash', 'ksh', 'zsh']);
const ASSIGNMENT = /^\w+=/;
const REDIRECTION = /\d?[<>]{1,2} ?[^\s;&|()<>]+/g;
const WRAPPER_WORDS = 16;
const DEEPEST_SCRIPT = 3;

/** Every command that a line may run, as far as its text shows: behind `sudo`, `A=1`, a full path or `sh -c`. */
export function commandForms(line: string, depth = 0): string[][] {
  const { parts, isPlain } = splitCommand(line);
  // A stray quote in a here-document hides all that follows, so each line is also read by itself.
  const lineByLine = isPlain
    ? []
    : line.split('\n').flatMap((one) => splitCommand(one.replace(REDIRECTION, ' ')).parts);
  return [...parts, ...lineByLine].flatMap((words) => {
    const forms = unwrapped(words);
    const scripts = depth < DEEPEST_SCRIPT ? [...new Set(forms.flatMap(scriptsOf))] : [];
    return [words, ...forms, ...scripts.flatMap((script) => commandForms(script, depth + 1))];
  });
}

function unwrapped(words: readonly string[]): string[][] {
  const first = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (first === -1) return [];
  const from = (start: number): string[] => [programOf(words[start] ?? ''), ...words.slice(start + 1)];
  if (!WRAPPERS.has(programOf(words[first] ?? ''))) return [from(first)];
  return words.slice(first, first + WRAPPER_WORDS).map((_, offset) => from(first + offset));
}

function scriptsOf([program = '', ...rest]: readonly string[]): string[] {
  if (program === 'eval') return [rest.join(' ')];
  const option = rest.findIndex((word) => /^-[a-z]+$/.test(word) && word.includes('c'));
  return SHELLS.has(program) && option !== -1 ? rest.slice(option + 1, option + 2) : [];
}

function programOf(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1);
}
