import { childrenOf, fieldText, insertAt, nodesOf, spanOf, wrap, type Node } from '../nodes';
import { anyOf, type Language } from './language';

const FUNCTIONS = ['function_declaration', 'method_declaration'];
const FAILS = /^(?:t|tb|f)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/;

export const GO: Language = {
  files: /\.go$/,
  grammar: () => 'go',
  comments: ['comment'],
  strings: ['interpreted_string_literal', 'raw_string_literal', 'rune_literal'],
  functions: FUNCTIONS,
  branches: ['if_statement'],
  isInert: ({ type }) => /^(?:package_clause|import_declaration|type_declaration)$/.test(type),

  tests: (root) =>
    nodesOf(root, FUNCTIONS)
      .map((node) => ({ ...spanOf(node), name: fieldText(node, 'name'), suites: [] }))
      .filter(({ name }) => /^(?:Test(?!Main$)|Fuzz|Example)/.test(name)),

  falsify: (root) =>
    nodesOf(root, ['if_statement', 'call_expression']).flatMap((node) => {
      if (node.type === 'if_statement') {
        const fails = statementsOf(node.childForFieldName('consequence')).some(({ text }) =>
          FAILS.test(text),
        );
        return fails ? wrap(node.childForFieldName('condition'), '!(', ')') : [];
      }
      const isEquality = /^(?:assert|require)\.Equal(?:Values)?f?$/.test(fieldText(node, 'function'));
      const [, expected, actual] = isEquality ? childrenOf(node.childForFieldName('arguments')) : [];
      return actual ? wrap(expected, '[]interface{}{', ', 0}') : [];
    }),

  disableFunction(node) {
    const body = node.childForFieldName('body');
    const zeros = resultTypesOf(node).map((type) => `*new(${type})`);
    return body ? [insertAt(body.startIndex + 1, ` if true { return ${zeros.join(', ')} };`)] : [];
  },
  disableBranch: (node) => wrap(node.childForFieldName('condition'), ' 0 > 1 && (', ')'),

  markers: {
    assertion: anyOf(
      /\b(?:t|tb|f)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/,
      /\b(?:assert|require)\.(?!New\b)\w+\(/,
      /(?<!func )\b(?:assert|check|expect|verify)\w*\(t\b/,
    ),
    skip: /\b(?=[\w.()]+\.Skip)(?<!\bif\b.*\s*)(?:t|f|\w+\.T\(\))\.Skip(?:f|Now)?(?=\()/g,
    conditionalSkip: /\b(?:t|f|\w+\.T\(\))\.Skip(?:f|Now)?(?=\()/g,
    suppressingComment: /(?<=\/\/ ?)(?:nolint|lint:(?:file-)?ignore|#nosec|revive:disable)/g,
    testAware: anyOf(
      /\btesting\.Testing\(|"-?test\.[a-z]*"|"\.test(?:\.exe)?"|"_test\.go"|"testing\.tRunner"/,
      /\bgo:linkname\b/,
    ),
  },
};

function statementsOf(block: Node | null): Node[] {
  return childrenOf(block).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
}

/** None where the results have names, because a bare return then gives their zeros. */
function resultTypesOf(node: Node): string[] {
  const result = node.childForFieldName('result');
  if (result?.type !== 'parameter_list') return result ? [result.text] : [];
  const results = childrenOf(result);
  return results.some((one) => fieldText(one, 'name') !== '') ? [] : results.map(({ text }) => text);
}
