import { CONTEXT_SHAPES } from './context-shapes';
import { KnownValues } from './known-values';
import { INLINE_PRIVATE_KEY, scanKeyBlocks } from './private-keys';
import { MIN_SECRET_LENGTH } from './secret-values';
import { openCandidateStart, spansOfShape } from './shape';
import { mergeSpans, type Span } from './spans';
import { CERTAIN_TOKENS, LIKELY_TOKENS, openPrefixStart } from './token-shapes';

const SHAPES = [...CERTAIN_TOKENS, ...LIKELY_TOKENS, ...CONTEXT_SHAPES, INLINE_PRIVATE_KEY];

/** Locates known values and well-known shapes in a text. */
export class SecretScanner {
  private readonly known: KnownValues;

  constructor(knownSecrets: readonly string[]) {
    const forms = knownSecrets.filter(isLongEnough).flatMap(printedForms).filter(isLongEnough);
    this.known = new KnownValues(forms);
  }

  scan(text: string, insideKey = false): { spans: Span[]; insideKey: boolean } {
    const blocks = scanKeyBlocks(text, insideKey);
    const spans = mergeSpans([
      ...blocks.spans,
      ...this.knownIn(text),
      ...SHAPES.flatMap((shape) => spansOfShape(shape, text)),
    ]);
    return { spans, insideKey: blocks.insideKey };
  }

  knownIn(text: string): Span[] {
    return this.known.spansIn(text);
  }

  /** The first position in an unfinished line at which more text could complete or extend a secret. */
  undecidedFrom(line: string): number {
    return Math.min(
      openPrefixStart(line),
      ...SHAPES.map((shape) => openCandidateStart(shape, line)),
      this.known.openFrom(line),
    );
  }
}

function isLongEnough(secret: string): boolean {
  return secret.length >= MIN_SECRET_LENGTH;
}

/** A stream releases each line at once, so each line of a secret counts as a secret too. */
function printedForms(secret: string): string[] {
  const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
  return [secret, ...lines, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())];
}
