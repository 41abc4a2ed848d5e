import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { CountersignError, messageOf } from '../../errors';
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

/** YAML reads such an indent as part of the key, with no error. */
const NO_BREAK_INDENT = /^\u00A0/m;

/** Reads YAML, and so JSON. Throws BAD_INPUT with the line of the first fault. */
export function readYaml(fileName: string, typed: string): Source {
  const { document, lines, text } = parseLeniently(withoutJsonComments(bareText(typed)));
  const fault = syntaxFault(document, text) ?? unquotedText(document);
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

/** A file's content with no byte order mark, carriage returns or surrounding code fence. */
export function bareText(typed: string): string {
  return withoutFence(typed.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n'));
}

/** Blanks what surrounds the content of a file that was pasted from a chat. Line numbers stay. */
function withoutFence(text: string): string {
  const [, opening, content = ''] = /^(\s*```\w*[ \t]*\n)([^]*\n)```\s*$/.exec(text) ?? [];
  return opening ? opening.replace(/[^\n]/g, '') + content : text;
}

/** No JSON string spans lines, so in JSON a line that starts like a comment is one. YAML's text may hold such lines. */
function withoutJsonComments(text: string): string {
  const blanked = text.replace(/^[ \t]*\/\/.*/gm, '');
  return /^\s*[[{]/.test(blanked) ? blanked : text;
}

/** Tabs and no-break spaces are replaced only when they break the file, because its text may hold some. */
function parseLeniently(typed: string): Parsed {
  const asTyped = parse(typed);
  if (isSound(asTyped) && !NO_BREAK_INDENT.test(typed)) return asTyped;
  const spaced = typed.replace(/(?:^[ \t]*|[:,-])\u00A0[ \u00A0]*/gm, (gap) => gap.replaceAll('\u00A0', ' '));
  const indentedBy = (width: number): Parsed =>
    parse(spaced.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', ' '.repeat(width))));
  const narrowest = indentedBy(2);
  if (isSound(narrowest) || !typed.includes('\t')) return narrowest;
  return [4, 8].map(indentedBy).find(isSound) ?? narrowest;
}

function isSound({ document }: Parsed): boolean {
  return document.errors.length === 0;
}

function parse(text: string): Parsed {
  const lines = new LineCounter();
  const options = { lineCounter: lines, merge: true, prettyErrors: false, logLevel: 'error' } as const;
  return { document: parseDocument(text, options), lines, text };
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

/** YAML reads `*.md` as an alias, and silently drops the `!` of `! grep x`. */
function unquotedText(document: Document.Parsed): Fault | undefined {
  let fault: Fault | undefined;
  const report = (sign: string, range?: readonly number[] | null): symbol => {
    fault = {
      offset: range?.[0] ?? 0,
      message: `YAML gives a leading ${sign} a meaning. Put the value in straight quotes.`,
    };
    return visit.BREAK;
  };
  visit(document, {
    Alias: (_, node) => (node.resolve(document) ? undefined : report('*', node.range)),
    Scalar: (_, node) => (node.tag?.startsWith('!') ? report('!', node.range) : undefined),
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
