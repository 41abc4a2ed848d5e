import { countLines, type LineEvidence } from '../line-evidence';
import type { Evidence } from '../sessions/evidence';
import { FLAG_KINDS } from '../sessions/flag-kinds';
import { isUnderWay } from '../sessions/statuses';
import type { ProofVerdict } from '../test-reports/proof-verdict';
import { listOf, plural } from '../text';

export type VerdictTone = 'GOOD' | 'CAUTION' | 'BAD' | 'PENDING';

export interface EvidenceVerdict {
  tone: VerdictTone;
  text: string;
}

interface VerdictFacts {
  evidence: Pick<Evidence, 'changedFileCount' | 'checks' | 'flags' | 'secrets'>;
  /** Over all checks. */
  passedTests: number;
  proof: ProofVerdict | null;
  lines: readonly LineEvidence[];
}

/** All the evidence in one line, the same wherever a person decides. */
export function evidenceVerdict({ evidence, passedTests, proof, lines }: VerdictFacts): EvidenceVerdict {
  const { changedFileCount, checks, flags, secrets } = evidence;
  if (changedFileCount === 0) return { tone: 'PENDING', text: 'Nothing has changed yet.' };
  const open = checks.filter(({ status }) => status === null || status === 'CANCELLED' || isUnderWay(status));
  const failed = checks.filter((check) => check.status !== 'PASSED' && !open.includes(check));
  const labels = [
    ...flags.map(({ code }) => FLAG_KINDS[code].label),
    ...secrets.map(() => 'Possible secret'),
  ];
  const flagged = labels.length > 0 ? `Flagged: ${listOf([...new Set(labels)]).toLowerCase()}.` : '';
  const told = (tone: VerdictTone, ...sentences: string[]): EvidenceVerdict => ({
    tone,
    text: sentences.filter(Boolean).join(' '),
  });
  const names = (some: typeof checks): string => listOf([...new Set(some.map(({ name }) => name))]);

  if (failed.length > 0) return told('BAD', `Did not pass: ${names(failed)}.`, flagged);
  if (open.length > 0) return told('PENDING', `No result yet: ${names(open)}.`, flagged);
  if (checks.length === 0) return told('CAUTION', 'No check ran.', flagged);
  const passed = `${plural(checks.length, 'check')} passed${passedTests > 0 ? `, with ${plural(passedTests, 'test')}` : ''}.`;
  const isDoubtful = labels.length > 0 || lines.some(({ status }) => status === 'UNNOTICED');
  return told(isDoubtful ? 'CAUTION' : 'GOOD', passed, aboutProof(proof), describeLines(lines), flagged);
}

function aboutProof(proof: ProofVerdict | null): string {
  if (proof?.status !== 'PROVED') return '';
  const red = proof.tests.filter(({ status }) => status === 'PROVED').length;
  if (red === 0) return 'The tests fail without the change.';
  const among =
    red < proof.tests.length
      ? `${red} of ${plural(proof.tests.length, 'changed test')}`
      : plural(red, 'changed test');
  return `${among} ${red === 1 ? 'fails' : 'fail'} without the change.`;
}

export function describeLines(lines: readonly LineEvidence[]): string {
  const { NOTICED, UNNOTICED, NOT_TRIED, PENDING } = countLines(lines);
  const counts = { noticed: NOTICED, unnoticed: UNNOTICED, 'not tried': NOT_TRIED, 'being tried': PENDING };
  const told = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? [`${count} ${word}`] : []));
  return told.length > 0 ? `Changed lines: ${told.join(', ')}.` : '';
}
