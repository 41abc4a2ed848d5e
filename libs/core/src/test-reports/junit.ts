import { isRecord } from '../text';
import { showsFailureToLoad } from './failure-signs';
import { NAME_SEPARATOR, type ParsedTest, type ReportFormat } from './test-report';

type Element = Record<string, unknown>;

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const LAST_CODE_POINT = 0x10ffff;
/** node:test gives every test this class, and nests suites instead. */
const NODE_CLASS = 'test';
/** How node:test reports a file whose process ended without a failing test. */
const NODE_FILE_FAILURE = /cause: 'test failed', exitCode: /;

export const JUNIT: ReportFormat = {
  matches: (text) => text.trimStart().startsWith('<') && /<testsuites?[\s>/]/.test(text),
  parse: parseJunit,
};

async function parseJunit(text: string): Promise<ParsedTest[]> {
  // The parser forgives a file that stops halfway, and the rest of its tests would then seem removed.
  if (!/(<\/testsuites?>|<testsuites?\b[^<]*\/>)\s*(<!--[^<]*-->\s*)?$/.test(text.slice(-2000))) {
    throw new Error('it is cut off');
  }
  const { XMLParser } = await import('fast-xml-parser');
  const root: unknown = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    alwaysCreateTextNode: true,
    cdataPropName: 'cdata',
    parseTagValue: false,
    // Entities that a file declares for itself can grow without bound.
    processEntities: false,
  }).parse(text);
  return isRecord(root) ? testsIn(root, []) : [];
}

function testsIn(element: Element, suites: readonly Element[]): ParsedTest[] {
  return [
    ...children(element, 'testsuites').flatMap((group) => testsIn(group, suites)),
    ...children(element, 'testsuite').flatMap((suite) => testsIn(suite, [...suites, suite])),
    ...children(element, 'testcase').map((test) => toTest(test, suites)),
  ];
}

function toTest(test: Element, suites: readonly Element[]): ParsedTest {
  const [problem] = [...children(test, 'failure'), ...children(test, 'error')];
  const status = isSkipped(test) ? 'SKIPPED' : problem ? 'FAILED' : 'PASSED';
  const message = problem && status === 'FAILED' ? describe(problem) : null;
  const seconds = Number.parseFloat(attribute(test, 'time').replaceAll(',', ''));
  const name = nameOf(test, suites);
  return {
    name,
    status,
    durationMs: Number.isFinite(seconds) ? seconds * 1000 : null,
    message,
    failedToLoad: message !== null && (NODE_FILE_FAILURE.test(message) || showsFailureToLoad(message)),
    places: placesOf(test, suites, message),
  };
}

/** A test that is still to do is both skipped and failed, and fails no run. GoogleTest and CTest use attributes. */
function isSkipped(test: Element): boolean {
  const saysSo = (name: string): boolean =>
    /^(notrun|disabled|skipped|suppressed)$/i.test(attribute(test, name));
  return children(test, 'skipped').length > 0 || saysSo('status') || saysSo('result');
}

function nameOf(test: Element, suites: readonly Element[]): string {
  const name = attribute(test, 'name');
  const className = attribute(test, 'classname');
  const above =
    className === NODE_CLASS || className === ''
      ? suites.map((suite) => attribute(suite, 'name'))
      : [name.startsWith(className) ? '' : className];
  return [...above, name].filter((part) => part !== '').join(NAME_SEPARATOR);
}

function placesOf(test: Element, suites: readonly Element[], message: string | null): string[] {
  const className = attribute(test, 'classname');
  const dotted = (className || attribute(test, 'name')).replace(/\$.*/, '').replaceAll('.', '/');
  const frame = message?.split('\n').find((line) => line.includes(`${className}.`));
  const line = /\.(?:java|kt)(:\d+)\)/.exec(frame ?? '')?.[1] ?? '';
  return [
    ...[test, ...suites.toReversed()].map((element) => attribute(element, 'file')),
    className,
    ...suites.map((suite) => attribute(suite, 'name')),
    ...['java', 'kt', 'py'].map((extension) => `${dotted}.${extension}${line}`),
    // pytest ends the name of a module with that of the class.
    `${dotted.replace(/\/[^/]*$/, '')}.py`,
  ];
}

function describe(problem: Element): string {
  const verbatim = children(problem, 'cdata').map((part) => stringOf(part['#text']));
  const body = [decode(stringOf(problem['#text'])), ...verbatim].join('\n').trim();
  const summary = attribute(problem, 'message');
  return body.includes(summary) ? body : `${summary}\n${body}`.trim();
}

function children(element: Element, name: string): Element[] {
  return [element[name]].flat().flatMap((child) => {
    if (typeof child === 'string') return [{ '#text': child }];
    return isRecord(child) ? [child] : [];
  });
}

function attribute(element: Element, name: string): string {
  return decode(stringOf(element[`@${name}`])).trim();
}

function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function decode(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|apos|#\d+|#x[\da-fA-F]+);/g, (whole, name: string) => {
    const code = Number(name.replace('#', '0'));
    return ENTITIES[name] ?? (code <= LAST_CODE_POINT ? String.fromCodePoint(code) : whole);
  });
}
