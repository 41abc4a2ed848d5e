import { childrenOf, fieldText, insertAt, nodesOf, spanOf, wrap } from '../nodes';
import { anyOf, type Language } from './language';

export const JAVA: Language = {
  files: /\.java$/,
  grammar: () => 'java',
  comments: ['line_comment', 'block_comment'],
  strings: ['string_literal', 'character_literal'],
  functions: ['method_declaration'],
  branches: ['if_statement'],
  isInert: ({ type }) => type === 'package_declaration' || type === 'import_declaration',

  tests: (root) =>
    nodesOf(root, ['method_declaration']).flatMap((node) => {
      const name = fieldText(node, 'name');
      const modifiers = childrenOf(node).find(({ type }) => type === 'modifiers')?.text ?? '';
      const isTest =
        /@(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b/.test(modifiers) ||
        (name.startsWith('test') && modifiers.includes('public'));
      return isTest ? [{ ...spanOf(node), name, suites: [] }] : [];
    }),

  // With a third argument, JUnit 4 and 5 disagree on which is the message.
  falsify: (root) =>
    nodesOf(root, ['method_invocation']).flatMap((call) => {
      const values =
        fieldText(call, 'name') === 'assertEquals' ? childrenOf(call.childForFieldName('arguments')) : [];
      return values.length === 2 ? wrap(values[0], 'java.util.Arrays.asList(', ', 0)') : [];
    }),

  disableFunction(node) {
    const body = node.childForFieldName('body');
    const leave = fieldText(node, 'type') === 'void' ? 'return' : 'throw new UnsupportedOperationException()';
    return body ? [insertAt(body.startIndex + 1, ` if (true) ${leave};`)] : [];
  },
  disableBranch: (node) => wrap(node.childForFieldName('condition'), '(false && ', ')'),

  markers: {
    assertion: /\b(?:assert\w*|verify\w*|fail)\s*\(|\bassert /g,
    skip: anyOf(
      /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b/,
      /\benabled *= *false(?<=@Test\([^()]{0,200})/,
      /\bassume(?:True\(false|False\(true)\)/,
    ),
    conditionalSkip: /@(?:Disabled|Enabled)(?:On|If|For|In)\w*|\bassume(?:True|False|That)(?=\()/g,
    suppressingComment: /(?<=\/\/ ?)(?:NOSONAR|NOPMD|CHECKSTYLE[:.] ?OFF|noinspection)/g,
    suppressingCode: /@Suppress(?:FB)?Warnings\b/g,
    testAware: /"(?:org\.junit|surefire\.|org\.gradle\.test)[\w.]*"/g,
  },
};
