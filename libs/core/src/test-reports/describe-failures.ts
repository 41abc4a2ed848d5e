import { plainText, plural, truncate } from '../text';
import { isFailure, type ComparedTest } from './compare-reports';

const MOST_DESCRIBED = 10;
const MESSAGES_LENGTH = 4000;
const OUTPUT_LENGTH = 1500;

/** What a prompt says of a failed check: its failing tests, or its output when the report names none. */
export function describeFailures(tests: readonly ComparedTest[], output: string): string {
  const failures = tests.filter(isFailure);
  if (failures.length === 0) return output;
  const described = failures.slice(0, MOST_DESCRIBED);
  const omitted = failures.length - described.length;
  // A report often says only that a file did not load, or that a test failed, and the output says why.
  const needsOutput = described.some(({ failedToLoad, message }) => failedToLoad || message === null);
  return [
    `${plural(failures.length, 'test')} failed.`,
    ...described.map((test) => describe(test, Math.floor(MESSAGES_LENGTH / described.length))),
    ...(omitted > 0 ? [`${omitted} more are not shown.`] : []),
    ...(needsOutput ? [`The output ends with:\n${plainText(output).trim().slice(-OUTPUT_LENGTH)}`] : []),
  ].join('\n\n');
}

function describe(
  { name, file, line, message, failedToLoad, failsOnBase }: ComparedTest,
  length: number,
): string {
  const facts = [
    file !== null && (line === null ? file : `${file}:${line}`),
    failedToLoad && 'did not load',
    failsOnBase && 'fails without your change too',
  ].filter((fact) => fact !== false);
  const heading = facts.length > 0 ? `${name} (${facts.join('; ')})` : name;
  return `FAILED ${heading}\n${truncate(message ?? '', length)}`.trimEnd();
}
