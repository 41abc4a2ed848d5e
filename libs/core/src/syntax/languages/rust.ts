import {
  ancestorsOf,
  fieldText,
  fullNameOf,
  insertAt,
  nodesOf,
  spanOf,
  wrap,
  type Node,
  type Span,
} from '../nodes';
import type { Language } from './language';

export const RUST: Language = {
  files: /\.rs$/,
  grammar: () => 'rust',
  comments: ['line_comment', 'block_comment'],
  strings: ['string_literal', 'raw_string_literal', 'char_literal'],
  functions: ['function_item'],
  branches: ['if_expression'],
  isInert: ({ type }) =>
    /^(?:use_declaration|(?:inner_)?attribute_item|(?:struct|enum|type)_item)$/.test(type),

  tests: (root) =>
    nodesOf(root, ['function_item']).flatMap((node) => {
      const span = ifMarked(node, /^#\[(?:\w+::)*(?:test|rstest|test_case)\b/);
      const modules = ancestorsOf(node).filter(({ type }) => type === 'mod_item');
      const suites = modules.map((above) => fieldText(above, 'name'));
      return span ? [{ ...span, name: fieldText(node, 'name'), suites }] : [];
    }),
  inlineTests: (root) =>
    nodesOf(root, ['mod_item', 'function_item'])
      .filter(({ type, parent }) => type === 'mod_item' || parent?.type === 'source_file')
      .flatMap((node) => ifMarked(node, /^#\[(?:cfg\(test\)|test)\]/) ?? []),
  documentation: (root) =>
    [
      ...Map.groupBy(
        nodesOf(root, ['line_comment']).filter(({ text }) => /^\/\/[/!]/.test(text)),
        documentedBy,
      ),
    ].map(([owner, lines]) => ({
      owner,
      start: lines[0]?.startIndex ?? 0,
      end: lines.at(-1)?.endIndex ?? 0,
    })),

  falsify: (root) =>
    nodesOf(root, ['macro_invocation'])
      .flatMap((node) => node.childForFieldName('macro') ?? [])
      .filter(({ text }) => text === 'assert_eq')
      .map((name) => ({ ...spanOf(name), text: 'assert_ne' })),

  disableFunction(node) {
    const body = node.childForFieldName('body');
    const leave = node.childForFieldName('return_type') ? 'unimplemented!()' : 'return';
    return body ? [insertAt(body.startIndex + 1, ` if true { ${leave}; }`)] : [];
  },
  disableBranch(node) {
    const condition = node.childForFieldName('condition');
    return condition?.type.startsWith('let_') ? [] : wrap(condition, ' false && (', ')');
  },

  markers: {
    assertion: /\b(?:prop_)?assert\w*!|\bassert_\w+\(|#\[should_panic/g,
    skip: /#\[ignore\b/g,
    conditionalSkip: /#\[cfg_attr\([^\]]{0,200}\bignore\b/g,
    suppressingCode: /#!?\[(?:allow|expect)\([^()]{0,200}\)/g,
    testAware: /\bcfg!\(test\)|#\[cfg\(not\(test\)\)\]/g,
  },
};

function documentedBy(comment: Node): string {
  let item = comment.text.startsWith('//!') ? comment.parent : comment;
  while (item && /comment|attribute/.test(item.type)) item = item.nextNamedSibling;
  return item ? `${item.type} ${fullNameOf(item)}` : '';
}

/** An item with its attributes, when one of them matches. */
function ifMarked(item: Node, mark: RegExp): Span | null {
  const attributes = [];
  for (
    let above = item.previousNamedSibling;
    above?.type === 'attribute_item';
    above = above.previousNamedSibling
  )
    attributes.push(above);
  if (!attributes.some(({ text }) => mark.test(text))) return null;
  return { start: (attributes.at(-1) ?? item).startIndex, end: item.endIndex };
}
