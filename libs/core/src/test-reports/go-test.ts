import { z } from 'zod';
import { NAME_SEPARATOR, type ParsedTest, type ReportFormat, type TestStatus } from './test-report';

const PACKAGE_END = /^(ok {2}|FAIL)\t(\S+)(?:\t| \[(?:build|setup) failed\]).*$/m;
const EVENT = /^\{"(?:Time|Action|ImportPath)":.*\}$/gm;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)$/;
const SWITCH = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)$/;
const STATUSES: Record<string, TestStatus> = { PASS: 'PASSED', FAIL: 'FAILED', SKIP: 'SKIPPED' };

const eventSchema = z.object({ Package: z.string().default(''), Output: z.string().default('') });

interface Started {
  status: TestStatus | null;
  durationMs: number | null;
  lines: string[];
}

/** What `go test` prints with -v or -json. */
export const GO_TEST: ReportFormat = {
  matches: (text) => PACKAGE_END.test(text) || /^\{"Time":.*"Action":/m.test(text),
  parse(text) {
    const parts = asText(text).split(PACKAGE_END);
    const tests: ParsedTest[][] = [];
    for (let index = 0; index + 1 < parts.length; index += 3) {
      const [body = '', verdict, name = ''] = parts.slice(index, index + 3);
      tests.push(testsOfPackage(name, body, verdict === 'FAIL'));
    }
    return tests.flat();
  },
};

/** The events of several packages are interleaved. */
function asText(text: string): string {
  const events = [...text.matchAll(EVENT)].map(([line]) => eventSchema.parse(JSON.parse(line)));
  const byPackage = [...Map.groupBy(events, (event) => event.Package).values()];
  return text.replace(EVENT, '') + byPackage.flatMap((own) => own.map((event) => event.Output)).join('');
}

function testsOfPackage(packageName: string, body: string, hasFailed: boolean): ParsedTest[] {
  const started = follow(body);
  const parents = (names: string[]): Set<string> =>
    new Set(names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))));
  // One that started and never ended is what a panic or a timeout met.
  const statusOf = ({ status }: Started): TestStatus | null => status ?? (hasFailed ? 'FAILED' : null);
  const groups = parents([...started.keys()]);
  const failedBelow = parents(
    [...started].filter(([, one]) => statusOf(one) === 'FAILED').map(([name]) => name),
  );

  const tests = [...started].flatMap(([name, test]): ParsedTest[] => {
    const status = statusOf(test);
    if (status === null || (groups.has(name) && (status !== 'FAILED' || failedBelow.has(name)))) return [];
    const message = status === 'FAILED' ? test.lines.join('\n') : null;
    const places = message?.match(/[\w./-]+_test\.go:\d+/g) ?? [];
    const fullName = `${packageName}${NAME_SEPARATOR}${name}`;
    return [{ name: fullName, status, durationMs: test.durationMs, message, failedToLoad: false, places }];
  });
  if (!hasFailed || tests.some(({ status }) => status === 'FAILED')) return tests;
  const failure = {
    name: packageName,
    status: 'FAILED',
    durationMs: null,
    places: [],
  } satisfies Partial<ParsedTest>;
  return [
    ...tests,
    { ...failure, message: body.trim().slice(-2000) || null, failedToLoad: tests.length === 0 },
  ];
}

function follow(body: string): Map<string, Started> {
  const started = new Map<string, Started>();
  let current: Started | undefined;
  for (const line of body.split('\n')) {
    const result = RESULT.exec(line);
    const name = result?.[2] ?? SWITCH.exec(line)?.[1];
    if (name === undefined) {
      if (!/^(PASS|FAIL|)$/.test(line)) current?.lines.push(line.trim());
    } else if (name !== '') {
      current = started.get(name) ?? { status: null, durationMs: null, lines: [] };
      started.set(name, current);
    }
    // With -count a test ends several times, and one failure stands.
    if (result && current && current.status !== 'FAILED') {
      current.status = STATUSES[result[1] ?? ''] ?? null;
      current.durationMs = Number(result[3]) * 1000;
    }
  }
  return started;
}
