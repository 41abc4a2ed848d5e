import type { ParsedTest, ReportFormat } from './test-report';

const START = /^running \d+ tests?$/m;
/** With --nocapture, what a test prints stands between its name and its result. */
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (?:(ignored)\b|(?:(?!^test )[^])*?(ok|FAILED)$)/gm;
const DETAILS = /^---- (.+) stdout ----\n([^]*?)(?=^---- |^failures:$)/gm;

/** What `cargo test` prints. */
export const CARGO_TEST: ReportFormat = {
  matches: (text) => START.test(text),
  parse: (text, fault) =>
    text
      .split(START)
      .slice(1)
      .flatMap((run) => {
        if (!/^test result: /m.test(run)) fault('a test program ended before its last test');
        return testsIn(run);
      }),
};

function testsIn(run: string): ParsedTest[] {
  const messages = new Map([...run.matchAll(DETAILS)].map(([, name, text = '']) => [name, text.trim()]));
  return [...run.matchAll(RESULT)].map(([, name = '', , ending]): ParsedTest => {
    const message = ending === 'FAILED' ? (messages.get(name) ?? null) : null;
    return {
      // The line of a doc test moves with every edit above it.
      name: name.replace(/ \(line \d+\)/, ''),
      status: ending === 'ok' ? 'PASSED' : ending === 'FAILED' ? 'FAILED' : 'SKIPPED',
      durationMs: null,
      message,
      failedToLoad: false,
      places: message?.match(/[\w./-]+\.rs:\d+/g) ?? [],
    };
  });
}
