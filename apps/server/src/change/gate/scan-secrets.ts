import { findSecrets, type Redactor, type SecretFinding } from '@countersign/core';
import { type ConvertedEdit, linesAdded, type Store } from '@countersign/workspace';

export async function scanSecrets(
  store: Store,
  fromTree: string,
  toTree: string,
  redactor: Redactor,
): Promise<SecretFinding[]> {
  const findings: SecretFinding[][] = [];
  for (const [path, lines] of await store.addedLines(fromTree, toTree))
    findings.push(await findSecrets(path, lines, redactor));
  return findings.flat();
}

export function scanConverted(
  { path, before, after }: ConvertedEdit,
  redactor: Redactor,
): Promise<SecretFinding[]> {
  return findSecrets(path, linesAdded(after, before), redactor);
}
