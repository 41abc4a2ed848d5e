import { setImmediate as letOthersRun } from 'node:timers/promises';
import { findSecrets, type Redactor, type SecretFinding } from '@countersign/core';

type Lines = readonly { line: number; text: string }[];

const SLICE_LENGTH = 500_000;
/** In lines. A private key that starts at the end of a slice is still seen whole. */
const OVERLAP = 200;

/** A slice at a time, so that the server goes on answering while it reads a large change. */
export async function scanSecrets(
  added: ReadonlyMap<string, Lines>,
  redactor: Redactor,
): Promise<SecretFinding[]> {
  const findings: SecretFinding[] = [];
  for (const [path, lines] of added) {
    const byLine = new Map<number, SecretFinding>();
    for (const slice of slicesOf(lines)) {
      for (const finding of await findSecrets(path, slice, redactor))
        if (!byLine.has(finding.line)) byLine.set(finding.line, finding);
      await letOthersRun();
    }
    for (const finding of byLine.values()) findings.push(finding);
  }
  return findings;
}

function* slicesOf(lines: Lines): Generator<Lines> {
  let [start, length] = [0, 0];
  for (const [index, { text }] of lines.entries()) {
    length += text.length + 1;
    if (length < SLICE_LENGTH || index - start < OVERLAP) continue;
    yield lines.slice(start, index + OVERLAP);
    [start, length] = [index, 0];
  }
  yield lines.slice(start);
}
