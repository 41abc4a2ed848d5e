import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { CountersignError, messageOf } from '../../errors';
import { WRONG_ENCODING } from './decode-user-file';
import type { Path, Source } from './source';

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
  const { document, lines, text } = parseWithTabs(typed.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  const fault = pastedFault(document, text) ?? syntaxFault(document, text) ?? misreadValue(document);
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
  const options = { lineCounter: lines, merge: true, prettyErrors: false, logLevel: 'error' } as const;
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
  switch (error.code) {
    case 'DUPLICATE_KEY':
      return {
        offset,
        message: `The key ${/[^:\n]*/.exec(text.slice(offset))?.[0] ?? ''} appears twice. Keep one.`,
      };
    case 'MULTIPLE_DOCS':
      return { offset, message: 'A second document starts here. Remove the "---" line.' };
    default:
      return { offset, message: `${error.message}. Check the indentation, and quote text that holds ": ".` };
  }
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
  visit(document, {
    Alias: (_, node) => (node.resolve(document) ? undefined : report(leading('*'), node.range)),
    Scalar: (_, { tag, value, range }) => {
      if (tag?.startsWith('!')) return report(leading('!'), range);
      return String(value).includes('\uFFFD') ? report(WRONG_ENCODING, range) : undefined;
    },
  });
  return fault;
}

function valueOf(fileName: string, document: Document.Parsed): unknown {
  try {
    return document.toJS();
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
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair ? pair.key : node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return { node, offset };
}
