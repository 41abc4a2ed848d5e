import { CST, type Document, isAlias, isCollection, isNode, isPair, isScalar, Lexer } from 'yaml';
import { CountersignError } from '../../errors';
import { DEEPEST_NESTING } from '../../text/nesting';

const MOST_ENTRIES = 15_000;
const MOST_TOKENS = 20 * MOST_ENTRIES;
const MOST_ALIASES = 5000;
/** In characters. What aliases may add to a document, were they written out. */
const MOST_REPEATED = 2_000_000;
const NODE_SIZE = 10;

export function tooDeep(fileName: string): CountersignError {
  return new CountersignError(
    'LIMIT',
    `${fileName} is nested more than ${DEEPEST_NESTING} levels deep. Flatten it.`,
  );
}

/** Lexing is cheap and can stop early, which parsing cannot. */
export function requireParsable(fileName: string, text: string): void {
  let [tokens, entries, depth] = [0, 0, 0];
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token);
    if (type === 'map-value-ind' || type === 'seq-item-ind') entries += 1;
    if (type === 'flow-map-start' || type === 'flow-seq-start') depth += 1;
    if (type === 'flow-map-end' || type === 'flow-seq-end') depth -= 1;
    if (depth > DEEPEST_NESTING) throw tooDeep(fileName);
    if (entries > MOST_ENTRIES || ++tokens > MOST_TOKENS) {
      const limit = MOST_ENTRIES.toLocaleString('en-US');
      throw new CountersignError(
        'LIMIT',
        `${fileName} is over the limit of ${limit} keys and items. Split it.`,
      );
    }
  }
}

/** An anchor may be used often. What is limited is the size that the aliases stand for. */
export function requireExpandable(fileName: string, document: Document.Parsed, textLength: number): void {
  const anchored = new Map<string, { size: number; height: number }>();
  let [aliases, repeated] = [0, 0];

  function measure(node: unknown, depth: number): { size: number; height: number } {
    if (depth > DEEPEST_NESTING) throw tooDeep(fileName);
    if (isAlias(node)) {
      const known = anchored.get(node.source) ?? { size: 0, height: 0 };
      repeated += known.size;
      if (depth + known.height > DEEPEST_NESTING) throw tooDeep(fileName);
      if (++aliases <= MOST_ALIASES && repeated <= Math.max(MOST_REPEATED, textLength)) return known;
      throw new CountersignError(
        'LIMIT',
        `The aliases in ${fileName} stand for too much text. Use fewer, or split it.`,
      );
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    // An alias inside its own anchor has no end.
    if (anchor) anchored.set(anchor, { size: Infinity, height: Infinity });
    const whole = { size: NODE_SIZE + (isScalar(node) ? String(node.value).length : 0), height: 0 };
    const items: unknown[] = isCollection(node) ? node.items : [];
    for (const child of items.flatMap((item) => (isPair(item) ? [item.key, item.value] : [item]))) {
      const { size, height } = measure(child, depth + 1);
      whole.size += size;
      whole.height = Math.max(whole.height, height + 1);
    }
    if (anchor) anchored.set(anchor, whole);
    return whole;
  }

  measure(document.contents, 0);
}
