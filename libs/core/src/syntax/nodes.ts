import type { Node } from '@vscode/tree-sitter-wasm';

export type { Node };

const NAMING_PARENT = /declarator|assignment|^pair$|field_definition|export_statement/;

export interface Span {
  start: number;
  end: number;
}

export interface TextEdit extends Span {
  text: string;
}

export function spanOf({ startIndex, endIndex }: Node): Span {
  return { start: startIndex, end: endIndex };
}

/** In the order of the file. */
export function nodesOf(root: Node, types: readonly string[]): Node[] {
  return types.length === 0
    ? []
    : (root.descendantsOfType([...types]).filter((node) => node?.isNamed) as Node[]);
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && !child.type.endsWith('comment'),
  );
}

export function fieldText(node: Node, field: string): string {
  return node.childForFieldName(field)?.text ?? '';
}

/** Innermost first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}

/** Empty for a callback, which is part of the statement that passes it. */
export function nameOfFunction(node: Node): string {
  const { parent } = node;
  if (fieldText(node, 'name') !== '' || !parent || !NAMING_PARENT.test(parent.type))
    return fieldText(node, 'name');
  return /([\w$]+)\W*$/.exec(parent.text.slice(0, node.startIndex - parent.startIndex))?.[1] ?? '';
}

/** Its name with those of all around it. */
export function fullNameOf(node: Node): string {
  return [node, ...ancestorsOf(node)]
    .map((one) => fieldText(one, 'name') || fieldText(one, 'type'))
    .filter(Boolean)
    .join(' in ');
}

export function insertAt(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

export function wrap(node: Node | null | undefined, before: string, after: string): TextEdit[] {
  return node ? [insertAt(node.startIndex, before), insertAt(node.endIndex, after)] : [];
}

/** An edit that begins inside an earlier one is left out. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [result, position] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < position) continue;
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}
