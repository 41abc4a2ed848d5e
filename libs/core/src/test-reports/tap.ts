import type { Result } from 'tap-parser';
import { isRecord } from '../text';
import { showsFailureToLoad } from './failure-signs';
import { NAME_SEPARATOR, type ParsedTest, type ReportFormat } from './test-report';

export const TAP: ReportFormat = {
  // "ok" alone is not enough: `go test` prints it too.
  matches: (text) =>
    /^TAP version \d+\r?$/m.test(text) ||
    (/^1\.\.\d+/m.test(text) && /^((not )?ok \d|Bail out!)/m.test(text)),
  async parse(text, fault) {
    const { Parser } = await import('tap-parser');
    // A command may run several suites, and the parser reads nothing after the end of the first.
    const streams = text.replaceAll('\r\n', '\n').split(/^(?=TAP version \d+$)/m);
    return streams
      .filter((stream) => TAP.matches(stream))
      .flatMap((stream) => {
        const events = Parser.parse(stream);
        const cause = whyCutShort(stream, events.filter(([event]) => event === 'assert').length);
        if (cause !== null) fault(cause);
        return testsIn(events);
      });
  },
};

function whyCutShort(stream: string, count: number): string | null {
  const [, reason] = /^ *Bail out!(.*)$/m.exec(stream) ?? [];
  if (reason !== undefined) return `it bailed out${reason.trim() && ` (${reason.trim()})`}`;
  const [, planned] = /^1\.\.(\d+)/m.exec(stream) ?? [];
  if (planned === undefined) return 'it ends without a plan';
  return count < Number(planned) ? `it has ${count} of the ${planned} tests that it planned` : null;
}

function testsIn(events: readonly unknown[][]): ParsedTest[] {
  const tests: ParsedTest[] = [];
  let inner: ParsedTest[] = [];
  let comments: string[] = [];
  for (const [event, value] of events) {
    if (event === 'child') inner = testsIn(value as unknown[][]);
    if (event === 'comment' && !String(value).startsWith('# Subtest')) comments.push(String(value).slice(2));
    if (event !== 'assert') continue;

    const own = toTest(value as Result, comments.join(''));
    for (const test of inner) {
      const name = `${own.name}${NAME_SEPARATOR}${test.name}`;
      tests.push({ ...test, name, places: [...test.places, ...own.places] });
    }
    // A suite is no test, unless it failed by itself, as in a hook.
    const failedAlone = own.status === 'FAILED' && !inner.some(({ status }) => status === 'FAILED');
    if (inner.length === 0 || failedAlone) tests.push(own);
    inner = [];
    comments = [];
  }
  return tests;
}

function toTest({ ok, name, skip, todo, time, diag }: Result, comments: string): ParsedTest {
  const facts: Record<string, unknown> = isRecord(diag) ? diag : {};
  const status = skip !== false || todo !== false ? 'SKIPPED' : ok ? 'PASSED' : 'FAILED';
  // node:test reports a file whose process died as one test, after comments that hold what it printed.
  const died = status === 'FAILED' && 'exitCode' in facts;
  const message = status === 'FAILED' ? (died && comments.trim()) || describe(facts) : null;
  const duration = facts['duration_ms'];
  const at = isRecord(facts['at']) ? facts['at']['fileName'] : facts['at'];
  return {
    name,
    status,
    durationMs: typeof duration === 'number' ? duration : time,
    message,
    failedToLoad: died || showsFailureToLoad(message ?? ''),
    places: [facts['location'], at, name].filter((place) => typeof place === 'string'),
  };
}

function describe(facts: Record<string, unknown>): string {
  const text = (key: string): string[] => (typeof facts[key] === 'string' ? [facts[key].trim()] : []);
  const value = (key: string): string[] => {
    const found = facts[key];
    return ['string', 'number', 'boolean'].includes(typeof found) ? [`${key}: ${JSON.stringify(found)}`] : [];
  };
  const headline = [...text('name'), ...text('error'), ...text('message')].join(': ');
  return [headline, ...value('expected'), ...value('actual'), ...text('diff'), ...text('stack')]
    .join('\n')
    .trim();
}
