import { messageOf } from '../errors';
import { plainText, plural, truncate } from '../text';
import { FileFinder } from './file-finder';
import { isJunit, parseJunit } from './junit';
import { isTap, parseTap } from './tap';
import type { ParsedTest, TestReport, TestResult } from './test-report';

const MOST_TESTS = 20_000;
const MOST_MESSAGES = 200;
const LONGEST_NAME = 500;
const LONGEST_MESSAGE = 2000;
/** Frames of the runner, which say nothing about the test. */
const RUNNER_FRAME = /[( ]node:[\w/]+:\d|node_modules\/.*:\d|\(<anonymous>\)/;

export interface ReportSource {
  /** Such as a file's path. */
  name: string;
  text: string;
}

export interface ReportContext {
  /** Where the command ran. It differs from one validation to the next, so it is cut from every path. */
  directory: string;
  subdirectory: string;
  /** The files of the tree. */
  files: readonly string[];
  redact: (text: string) => string;
  /** What went wrong in gathering the sources. */
  faults: readonly string[];
}

export function isTestReport(text: string): boolean {
  return isJunit(text) || isTap(text);
}

/** Never throws: what cannot be read becomes the report's fault. */
export async function readReport(
  sources: readonly ReportSource[],
  context: ReportContext,
): Promise<TestReport> {
  const faults = [...context.faults];
  const parsed: ParsedTest[][] = [];
  for (const { name, text } of sources) {
    try {
      if (!isTestReport(text)) throw new Error('it is neither JUnit XML nor TAP');
      parsed.push(await (isJunit(text) ? parseJunit(text) : parseTap(plainText(text))));
    } catch (error) {
      faults.push(`${name} could not be read: ${messageOf(error)}.`);
    }
  }
  const all = parsed.flat().sort((a, b) => Number(b.status === 'FAILED') - Number(a.status === 'FAILED'));
  if (all.length > MOST_TESTS) faults.push(`${plural(all.length - MOST_TESTS, 'more test')} were not kept.`);
  return {
    tests: toResults(all.slice(0, MOST_TESTS), context),
    fault: faults.length > 0 ? truncate(context.redact(faults.join(' ')), LONGEST_MESSAGE) : null,
  };
}

function toResults(tests: readonly ParsedTest[], context: ReportContext): TestResult[] {
  const { directory, redact } = context;
  const finder = new FileFinder(context.files, context.subdirectory);
  const relative = (text: string): string =>
    text.replaceAll(`file://${directory}/`, '').replaceAll(`${directory}/`, '');
  // Redacted before it is cut, because half a secret is no longer recognised.
  const clean = (text: string): string => relative(redact(plainText(text)));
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
