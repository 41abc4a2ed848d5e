import { INLINE_PRIVATE_KEY, scanKeyBlocks } from './private-keys';
import { Redactor } from './redactor';
import { lintForSecrets, type LocatedSecret } from './secretlint';
import { spansOfShape } from './shape';
import { CERTAIN_TOKENS } from './token-shapes';

const KNOWN_VALUE = 'a value from the server’s environment, a copied file or an encrypted file';

export interface SecretFinding {
  path: string;
  line: number;
  kind: string;
}

/** Finds secrets in the lines that a diff adds to one file: one finding a line at most, never the secret. */
export async function findSecrets(
  path: string,
  addedLines: readonly { line: number; text: string }[],
  redactor: Redactor,
): Promise<SecretFinding[]> {
  if (addedLines.length === 0) return [];
  const content = addedLines.map(({ text }) => text).join('\n');
  const linted = await lintForSecrets(path, content);
  const known = redactor.offsetsOfKnown(content).map((offset) => ({ offset, kind: KNOWN_VALUE }));
  const located = [...tokens(content), ...keyBlocks(content), ...linted, ...known].sort(
    (a, b) => a.offset - b.offset,
  );

  const findings: SecretFinding[] = [];
  let next = 0;
  let lineEnd = 0;
  for (const { line, text } of addedLines) {
    lineEnd += text.length + 1;
    const first = located[next];
    if (first && first.offset < lineEnd) findings.push({ path, line, kind: first.kind });
    while ((located[next]?.offset ?? Infinity) < lineEnd) next++;
  }
  return findings;
}

function tokens(content: string): LocatedSecret[] {
  return [...CERTAIN_TOKENS, INLINE_PRIVATE_KEY].flatMap((shape) =>
    spansOfShape(shape, content).map(({ start }) => ({ offset: start, kind: shape.kind })),
  );
}

/** One finding for each block that has a body, on the line of its header. */
function keyBlocks(content: string): LocatedSecret[] {
  const found: LocatedSecret[] = [];
  let offset = 0;
  for (const block of content.split(/(?=-----BEGIN )/)) {
    const hasBody = scanKeyBlocks(block, false).spans.some(({ start, end }) => end - start >= 16);
    if (hasBody) found.push({ offset, kind: INLINE_PRIVATE_KEY.kind });
    offset += block.length;
  }
  return found;
}
