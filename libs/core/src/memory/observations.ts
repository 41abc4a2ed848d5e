import { plainText } from '../text/plain-text';
import { listOf, truncate } from '../text/wording';
import { LOW_CONFIDENCE, type Statement } from './memory';

const OBSERVATION_LIFE_MS = 90 * 86_400_000;
const LONGEST_QUOTE = 200;
const LONGEST_FINDING = 1000;
const SHARED_TERMS_OF_A_REPEAT = 0.6;
const FAILURE_LINE = /error|fail|not ok|exception|expected|cannot|panic|✕|✗/i;

interface Fix {
  check: string;
  failedOutput: string;
  changedPaths: readonly string[];
}

export function observedFix({ check, failedOutput, changedPaths }: Fix, now: Date): Statement {
  const lines = plainText(failedOutput)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const symptom = lines.find((line) => FAILURE_LINE.test(line)) ?? lines.at(-1);
  const failure = symptom ? `failed with “${truncate(symptom, LONGEST_QUOTE)}”` : 'failed';
  return observation(
    `The check ${check} ${failure}, and passed after a change to ${listOf(changedPaths)}.`,
    now,
  );
}

export function observedFinding(finding: string, now: Date): Statement {
  return observation(`QA has found this more than once: ${truncate(finding.trim(), LONGEST_FINDING)}`, now);
}

/** QA words a finding anew each time, so two are the same when they share most of their terms. */
export function isSameFinding(terms: readonly string[], otherTerms: readonly string[]): boolean {
  const all = new Set([...terms, ...otherTerms]).size;
  const shared = new Set(terms).size + new Set(otherTerms).size - all;
  return shared / all >= SHARED_TERMS_OF_A_REPEAT;
}

/** It expires unless a person promotes it. */
function observation(text: string, now: Date): Statement {
  const validUntil = new Date(now.getTime() + OBSERVATION_LIFE_MS);
  return { text, scope: 'PROJECT', source: 'OBSERVED', confidence: LOW_CONFIDENCE, validUntil };
}
