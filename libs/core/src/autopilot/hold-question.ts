import { describeResult, type CheckResult } from '../runs/check-feedback';
import { titleOf } from '../sessions';
import { fenced } from '../text/prompt-parts';
import { ANSWERS_WITH_COMMENT, holdOptions, type Hold } from './holds';

interface HoldQuestion {
  topic: 'chunk';
  subject: string;
  text: string;
  details: string | null;
  options: string[];
  freeText: true;
  needsComment: string[];
}

/** What a person is asked about a chunk that is on hold. */
export function holdQuestion(
  packageTitle: string,
  key: string,
  hold: Hold,
  hasOpenSession: boolean,
  results: readonly CheckResult[],
): HoldQuestion {
  const options = holdOptions(hold, hasOpenSession);
  return {
    topic: 'chunk',
    subject: key,
    text: `The chunk ${key} of “${titleOf(packageTitle)}” waits for you. ${hold.summary}`,
    details: withFailures(hold.details, results),
    options: [...options],
    freeText: true,
    needsComment: options.filter((option) => ANSWERS_WITH_COMMENT.includes(option)),
  };
}

/** Adds what each check that did not pass has printed. */
export function withFailures(details: string | null, results: readonly CheckResult[]): string | null {
  const failures = results
    .filter(({ status }) => status !== 'PASSED')
    .map((result) => fenced(describeResult(result)));
  return [details, ...failures].filter(Boolean).join('\n\n') || null;
}
