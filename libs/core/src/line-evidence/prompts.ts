import { listOf } from '../text';
import { placeOfLines, type LineEvidence } from './line-marks';

const MOST_PLACES = 50;

export function unnoticedPlaces(lines: readonly LineEvidence[]): string[] {
  return lines.filter(({ status }) => status === 'UNNOTICED').map(placeOfLines);
}

/** For a reviewer. Empty when no line is unnoticed. */
export function describeUnnoticed(lines: readonly LineEvidence[]): string {
  const places = unnoticedPlaces(lines);
  if (places.length === 0) return '';
  return `The tests still pass when these changed lines are taken back or broken: ${listOf(places, MOST_PLACES)}.`;
}

export function missingTestsPrompt(lines: readonly LineEvidence[]): string {
  return `${describeUnnoticed(lines)}

Add tests that fail without those lines and pass with them. If such a test shows that the code is wrong, mend the code. \
If some of it is not needed, remove it. Leave the existing tests as they are.`;
}
