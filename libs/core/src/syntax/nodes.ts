import type { Node } from '@vscode/tree-sitter-wasm';

export type { Node };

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
