import { type Fact, toFacts } from '../../ui/facts';
import { formatBytes } from '../../ui/format';

/** Lines that follow each other and have the same fate. Each begins with its sign. */
interface Passage {
  kind: 'added' | 'removed' | 'kept';
  text: string;
}

interface ChangeView {
  action: string;
  path: string;
  remarks: string[];
  passages: Passage[];
}

export interface ToolInputView {
  command: string | undefined;
  changes: ChangeView[];
  /** All that the fields above do not show, so that nothing is hidden from an approver. */
  facts: Fact[];
}

type Fields = Record<string, unknown>;

const ACTIONS = new Map([
  ['CREATE', 'Create'],
  ['UPDATE', 'Edit'],
  ['APPEND', 'Append to'],
  ['DELETE', 'Delete'],
  ['RENAME', 'Rename'],
  ['PATCH', 'Apply a patch'],
]);

export function toToolInputView(input: unknown): ToolInputView {
  if (!isFields(input)) return { command: undefined, changes: [], facts: toFacts(input) };
  const { command, changes, ...rest } = input;
  const isCommand = typeof command === 'string';
  const areChanges = Array.isArray(changes) && changes.every(isChange);
  return {
    command: isCommand ? command : undefined,
    changes: areChanges ? changes.map(toChangeView) : [],
    facts: toFacts({ ...rest, command: isCommand ? null : command, changes: areChanges ? null : changes }),
  };
}

function toChangeView(change: Fields): ChangeView {
  const type = textOf(change['type']).toUpperCase();
  const content = textOf(change['content']);
  const isBinary = textOf(change['encoding']).toUpperCase() === 'BASE64';
  const remarks = [
    type === 'UPDATE' && typeof change['content'] === 'string' && 'replaces the whole file',
    change['replaceAll'] === true && 'at every match',
    change['recursive'] === true && 'with all that it holds',
    change['executable'] === true && 'executable',
    change['executable'] === false && 'not executable',
    isBinary && `binary, ${formatBytes(Math.floor(content.length * 0.75))}`,
  ];
  return {
    action: ACTIONS.get(type) ?? type,
    path: [change['path'], change['to']].map(textOf).filter(Boolean).join(' → '),
    remarks: remarks.filter((remark) => remark !== false),
    passages: isBinary ? [] : toPassages(type === 'PATCH' ? linesOf(content) : signedLines(change)),
  };
}

function signedLines({ search, replace, content }: Fields): string[] {
  return [
    ...linesOf(textOf(search)).map((line) => `- ${line}`),
    ...[replace, content].flatMap((text) => linesOf(textOf(text))).map((line) => `+ ${line}`),
  ];
}

function toPassages(lines: readonly string[]): Passage[] {
  const passages: Passage[] = [];
  for (const line of lines) {
    const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'kept';
    const last = passages.at(-1);
    if (last?.kind === kind) last.text += `\n${line}`;
    else passages.push({ kind, text: line });
  }
  return passages;
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isChange(value: unknown): value is Fields {
  return isFields(value) && ACTIONS.has(textOf(value['type']).toUpperCase());
}
