const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./g;
/** Where a line may be part of a text, or of a command that goes on. */
const SPANS_LINES = /['"`]|<</;
const CONDITION = /^\s*(?:if|elif|while|until|test|\[\[?|!)\s/;
const UNFINISHED = /(?:[&|;({\\]|\b(?:then|do|else|in))\s*$/;

/**
 * A script of several lines, made to stop at the first that fails. `set -e` alone would go on after a line such as
 * `build && test` whose build failed. A line that begins with a test is a condition, and may be false.
 */
export function stoppingAtFirstFailure(script: string): string {
  const lines = script.trim().split('\n');
  if (lines.length === 1) return script;
  const code = lines.map((line) => line.replace(QUOTED, '_').replace(/(?:^|\s)#.*/, ' #'));
  if (code.some((line) => SPANS_LINES.test(line))) return `set -e; ${script}`;

  let command = '';
  let stops = true;
  const guarded = lines.map((line, index) => {
    const words = (code[index] ?? '').replace(/ #$/, '');
    command += ` ${words}`;
    if (/(?:&&|\||\\)\s*$/.test(words)) return line;
    if (/\bset \+e\b/.test(words)) stops = false;
    const isChain = stops && command.includes('&&') && !CONDITION.test(command) && !UNFINISHED.test(words);
    command = '';
    if (!isChain) return line;
    return words === code[index] ? `${line} || exit` : `${line}\n[ $? = 0 ]`;
  });
  return `set -e; ${guarded.join('\n')}`;
}
