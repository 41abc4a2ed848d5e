import { showsFailureToLoad } from './failure-signs';
import { NAME_SEPARATOR, type ParsedTest, type ReportFormat } from './test-report';

const LINE = /^(?<indent> *)(?<mark>[▶✔✖﹣⚠]) (?<name>.*?)(?: \((?<ms>[\d.]+)ms\)(?<note> # .*)?)?$/;
/** The totals of one run, and after them its failures with their details. */
const ENDING = /^ℹ tests \d+\n((?:ℹ .*\n)*)(\n✖ failing tests:\n(?:(?:test at .*|[✖⚠] .*| .*|)\n)*)?/m;

/** The properties of an assertion's error, where its message was made from them. */
const REPEATED_VALUES = / \{\n {2}generatedMessage: true,\n[^]*/;

/** What `node --test` prints by default. */
export const NODE_SPEC: ReportFormat = {
  matches: (text) => /^ℹ tests \d+\nℹ suites \d+$/m.test(text),
  parse(text) {
    const parts = `${text}\n`.split(ENDING);
    const tests: ParsedTest[][] = [];
    for (let index = 0; index + 1 < parts.length; index += 3) {
      const [body = '', totals = '', failures = ''] = parts.slice(index, index + 3);
      // A test may print what looks like a failure. The totals have the last word.
      const hasFailed = /^ℹ (fail|cancelled) [1-9]/m.test(totals) || failures.includes('\ntest at ');
      const found = testsIn(body).filter(({ status }) => hasFailed || status !== 'FAILED');
      tests.push(withDetails(found, failures));
    }
    return tests.flat();
  },
};

function testsIn(body: string): ParsedTest[] {
  const tests: ParsedTest[] = [];
  const suites: { name: string; firstTest: number }[] = [];
  for (const line of body.split('\n')) {
    const { indent = '', mark, name = '', ms, note } = LINE.exec(line)?.groups ?? {};
    const depth = indent.length / 2;
    if (mark === undefined || depth > suites.length) continue;
    if (ms === undefined) {
      if (mark === '▶') suites.splice(depth, Infinity, { name, firstTest: tests.length });
      continue;
    }
    const suite = suites[depth]?.name === name ? suites.splice(depth)[0] : undefined;
    const status = note !== undefined || mark === '﹣' ? 'SKIPPED' : mark === '✖' ? 'FAILED' : 'PASSED';
    // A suite is no test, unless it failed by itself, as in a hook.
    if (suite && (status !== 'FAILED' || tests.slice(suite.firstTest).some((one) => one.status === status)))
      continue;
    tests.push({
      name: [...suites.slice(0, depth).map((above) => above.name), name].join(NAME_SEPARATOR),
      status,
      durationMs: Number(ms),
      message: null,
      failedToLoad: false,
      places: [name],
    });
  }
  return tests;
}

function withDetails(tests: readonly ParsedTest[], failures: string): ParsedTest[] {
  const details = Map.groupBy(
    [...failures.matchAll(/^test at (.*)\n✖ (.*) \(([\d.]+)ms\)\n((?: .*\n|\n)*)/gm)],
    ([, , name = '', ms]) => `${name} ${Number(ms)}`,
  );
  return tests.map((test) => {
    const key = `${test.places[0] ?? ''} ${test.durationMs ?? 0}`;
    const [, place, , , text] = (test.status === 'FAILED' && details.get(key)?.shift()) || [];
    if (place === undefined || text === undefined) return test;
    const message = text.replace(/^ {2}/gm, '').replace(REPEATED_VALUES, '').trim();
    // That is all it says of a file whose process died.
    const failedToLoad = message === "'test failed'" || showsFailureToLoad(message);
    return { ...test, message, failedToLoad, places: [place, ...test.places] };
  });
}
