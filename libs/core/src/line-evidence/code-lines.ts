import type { Language } from '../syntax/languages/language';
import { applyEdits, childrenOf, nodesOf, spanOf, type Node } from '../syntax/nodes';

/** The lines of a file without what no test could notice: comments, imports, types, docstrings and tests. */
export function codeLines(text: string, root: Node, language: Language): string[] {
  const isLoneString = (node: Node): boolean =>
    childrenOf(node).every(({ type }) => language.strings.includes(type));
  const idle = [
    ...nodesOf(root, language.comments),
    ...childrenOf(root).filter((statement) => language.isInert(statement)),
    ...nodesOf(root, ['expression_statement']).filter(isLoneString),
  ];
  // The tests come first, or the attribute that they begin with would be blanked in their place.
  const spans = [...(language.inlineTests?.(root) ?? []), ...idle.map(spanOf)];
  const blanked = spans.map((span) => ({
    ...span,
    text: text.slice(span.start, span.end).replace(/[^\n]/g, ''),
  }));
  return applyEdits(text, blanked).split('\n');
}

/** A line of nothing but brackets only closes what another began. */
export function saysSomething(line: string | undefined): boolean {
  return /[^\s{}()[\];,]/.test(line ?? '');
}
