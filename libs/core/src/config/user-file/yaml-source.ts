import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
} from 'yaml';
import { CountersignError, messageOf } from '../../errors';
import { WRONG_ENCODING } from './decode-user-file';
import type { Path, Source } from './source';
import { requireExpandable, requireParsable, tooDeep } from './yaml-limits';

interface Parsed {
  document: Document.Parsed;
  lines: LineCounter;
  text: string;
}

interface Fault {
  offset: number;
  message: string;
}

/** What pasting from a page or a chat leaves behind. YAML would misread it, or blame something else. */
const PASTED: readonly [RegExp, string][] = [
  [/\0/, WRONG_ENCODING],
  [/^[ \t]*```/m, 'This line is a code fence from Markdown. Remove it, and the closing one.'],
  [/^[ \t]*\/\//m, 'JSON has no comments, and those of YAML start with #. Remove this one.'],
  [/(?:^[ \t]*|[:,-])\u00A0/m, 'This line has a no-break space. Replace it with an ordinary one.'],
];

/** Reads YAML, and so JSON. Throws BAD_INPUT with the line of the first fault. */
export function readYaml(fileName: string, typed: string): Source {
  const { document, lines, text } = parseWithinLimits(
    fileName,
    typed.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'),
  );
  const fault =
    pastedFault(document, text) ??
    syntaxFault(document, text) ??
    repeatedKey(document) ??
    misreadValue(document);
  if (fault) {
    throw new CountersignError(
      'BAD_INPUT',
      `${fileName}, line ${lines.linePos(fault.offset).line}: ${fault.message}`,
    );
  }
  return {
    value: valueOf(fileName, document),
    lineOf: (path) => lines.linePos(follow(document, path).offset).line,
    spellingOf: (path) => {
      const { node } = follow(document, path);
      return isScalar(node) ? node.source : undefined;
    },
  };
}

function parseWithinLimits(fileName: string, text: string): Parsed {
  requireParsable(fileName, text);
  try {
    const parsed = parseWithTabs(text);
    requireExpandable(fileName, parsed.document, text.length);
    return parsed;
  } catch (error) {
    // How deep the indents go is known only by parsing them.
    throw error instanceof RangeError ? tooDeep(fileName) : error;
  }
}

/** YAML forbids tabs as indents, and the manual allows them. They are replaced only when they break the file. */
function parseWithTabs(typed: string): Parsed {
  const asTyped = parse(typed);
  if (isSound(asTyped) || !typed.includes('\t')) return asTyped;
  const indented = [2, 4, 8].map((width) =>
    parse(typed.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', ' '.repeat(width)))),
  );
  return indented.find(isSound) ?? indented[0] ?? asTyped;
}

function isSound({ document }: Parsed): boolean {
  return document.errors.length === 0;
}

function parse(text: string): Parsed {
  const lines = new LineCounter();
  // The library compares each key with all before it, so `repeatedKey` does that job.
  const options = {
    lineCounter: lines,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  return { document: parseDocument(text, options), lines, text };
}

/** Quoted text, blocks of text and comments may hold anything. */
function pastedFault(document: Document.Parsed, text: string): Fault | undefined {
  if (!PASTED.some(([pattern]) => pattern.test(text))) return undefined;
  const kept: string[] = text.replace(/(?<=^|\s)#.*/gm, (comment) => 'x'.repeat(comment.length)).split('');
  visit(document, {
    Scalar: (_, { type, range }) => {
      if (type !== 'PLAIN' && range) kept.fill('x', range[0], range[1] - 1);
    },
  });
  const structure = kept.join('');
  for (const [pattern, message] of PASTED) {
    const offset = structure.search(pattern);
    if (offset >= 0) return { offset, message };
  }
  return undefined;
}

function syntaxFault(document: Document.Parsed, text: string): Fault | undefined {
  const [error] = document.errors;
  if (!error) return undefined;
  const offset = Math.min(error.pos[0], text.trimEnd().length);
  return error.code === 'MULTIPLE_DOCS'
    ? { offset, message: 'A second document starts here. Remove the "---" line.' }
    : { offset, message: `${error.message}. Check the indentation, and quote text that holds ": ".` };
}

function repeatedKey(document: Document.Parsed): Fault | undefined {
  let fault: Fault | undefined;
  visit(document, {
    Map: (_, map) => {
      const pairs = pairsOf(map);
      const key = map.items
        .map((pair) => pair.key)
        .filter(isScalar)
        .find((one) => typeof one.value !== 'symbol' && pairs.get(String(one.value))?.key !== one);
      if (!key) return undefined;
      fault = {
        offset: key.range?.[0] ?? 0,
        message: `The key ${String(key.value)} appears twice. Keep one.`,
      };
      return visit.BREAK;
    },
  });
  return fault;
}

const pairsByKey = new WeakMap<YAMLMap, Map<string, Pair>>();

/** The first pair with each key. */
function pairsOf(map: YAMLMap): Map<string, Pair> {
  const pairs =
    pairsByKey.get(map) ??
    new Map(
      map.items.toReversed().flatMap((pair) => (isScalar(pair.key) ? [[String(pair.key.value), pair]] : [])),
    );
  pairsByKey.set(map, pairs);
  return pairs;
}

/** YAML reads `*.md` as an alias, silently drops the `!` of `! grep x`, and takes any character for a letter. */
function misreadValue(document: Document.Parsed): Fault | undefined {
  let fault: Fault | undefined;
  const report = (message: string, range?: readonly number[] | null): symbol => {
    fault = { offset: range?.[0] ?? 0, message };
    return visit.BREAK;
  };
  const leading = (sign: string): string =>
    `YAML gives a leading ${sign} a meaning. Put the value in straight quotes.`;
  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias: (_, { source, range }) => (anchors.has(source) ? undefined : report(leading('*'), range)),
    Collection: (_, { anchor }) => void anchors.add(anchor),
    Scalar: (_, { anchor, tag, value, range }) => {
      anchors.add(anchor);
      if (tag?.startsWith('!')) return report(leading('!'), range);
      return String(value).includes('\uFFFD') ? report(WRONG_ENCODING, range) : undefined;
    },
  });
  return fault;
}

function valueOf(fileName: string, document: Document.Parsed): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (cause) {
    throw new CountersignError(
      'BAD_INPUT',
      `${fileName}: ${messageOf(cause)}. Write the values out in full.`,
      { cause },
    );
  }
}

/** The node at `path`, and the offset of the last key or item on the way that exists. */
function follow(document: Document.Parsed, path: Path): { node: unknown; offset: number } {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? pairsOf(node).get(String(step)) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair ? pair.key : node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return { node, offset };
}
