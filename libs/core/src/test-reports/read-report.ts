import { messageOf } from '../errors';
import type { Redactor } from '../redaction';
import { plainText, plural, truncate } from '../text';
import { CARGO_TEST } from './cargo-test';
import { FileFinder } from './file-finder';
import { GO_TEST } from './go-test';
import { JEST_JSON } from './jest-json';
import { JUNIT } from './junit';
import { NODE_SPEC } from './node-spec';
import { TAP } from './tap';
import type { ParsedTest, ReportFormat, TestReport, TestResult } from './test-report';

/** Each is a whole file. */
const DOCUMENTS = [JUNIT, JEST_JSON];
/** These stand among other output, and one command may print several. */
const PRINTED = [NODE_SPEC, GO_TEST, CARGO_TEST, TAP];
const MOST_TESTS = 20_000;
const MOST_MESSAGES = 200;
const LONGEST_NAME = 500;
const LONGEST_MESSAGE = 2000;
/** Frames of the runner, which say nothing about the test. */
const RUNNER_FRAME =
  /[( ]node:[\w/]+:\d|node_modules\/.*:\d|\(<anonymous>\)|^\s*at (\S*\/)?(org\.(junit|gradle|apache\.maven)|java|jdk|worker)\./;

export interface ReportSource {
  /** Such as a file's path. */
  name: string;
  text: string;
  /** Its TAP tells of tests that another source has. */
  withoutTap?: boolean;
}

export interface ReportContext {
  /** Where the command ran. It differs from one validation to the next, so it is cut from every path. */
  directory: string;
  subdirectory: string;
  /** The files of the tree. */
  files: readonly string[];
  /** What went wrong in gathering the sources. */
  faults: readonly string[];
}

export function isTestReport(text: string, withoutTap = false): boolean {
  return formatsOf(text, withoutTap).length > 0;
}

function formatsOf(text: string, withoutTap: boolean): [ReportFormat, string][] {
  const document = DOCUMENTS.find((format) => format.matches(text));
  if (document) return [[document, text]];
  const plain = plainText(text);
  return PRINTED.filter((format) => !(withoutTap && format === TAP) && format.matches(plain)).map(
    (format) => [format, plain],
  );
}

/** Never throws: what cannot be read becomes the report's fault. */
export async function readReport(
  sources: readonly ReportSource[],
  context: ReportContext,
  redactor: Redactor,
): Promise<TestReport> {
  const faults = [...context.faults];
  const parsed: ParsedTest[][] = [];
  for (const { name, text, withoutTap = false } of sources) {
    try {
      const formats = formatsOf(text, withoutTap);
      if (formats.length === 0) throw new Error('it is neither JUnit XML nor TAP');
      for (const [format, content] of formats)
        parsed.push(await format.parse(content, (cause) => faults.push(`${name} is incomplete: ${cause}.`)));
    } catch (error) {
      faults.push(`${name} could not be read: ${messageOf(error)}.`);
    }
  }
  const all = parsed.flat().sort((a, b) => Number(b.status === 'FAILED') - Number(a.status === 'FAILED'));
  if (all.length > MOST_TESTS) faults.push(`${plural(all.length - MOST_TESTS, 'more test')} were not kept.`);
  return {
    tests: toResults(all.slice(0, MOST_TESTS), context, redactor),
    fault: faults.length > 0 ? truncate(redactor.redact(faults.join(' ')), LONGEST_MESSAGE) : null,
  };
}

function toResults(tests: readonly ParsedTest[], context: ReportContext, redactor: Redactor): TestResult[] {
  const { directory } = context;
  const finder = new FileFinder(context.files, context.subdirectory);
  const relative = (text: string): string =>
    text.replaceAll(`file://${directory}/`, '').replaceAll(`${directory}/`, '');
  // Redacted before it is cut, because half a secret is no longer recognised.
  const clean = (text: string): string => relative(redactor.redact(plainText(text)));
  return tests.map(({ places, name, message, ...test }, index) => ({
    ...test,
    ...finder.find(places.map(relative)),
    name: truncate(clean(name), LONGEST_NAME),
    message:
      message && index < MOST_MESSAGES
        ? truncate(withoutRunnerFrames(clean(message)), LONGEST_MESSAGE)
        : null,
  }));
}

function withoutRunnerFrames(message: string): string {
  const [first = '', ...rest] = message.split('\n');
  return [first, ...rest.filter((line) => !RUNNER_FRAME.test(line))].join('\n');
}
