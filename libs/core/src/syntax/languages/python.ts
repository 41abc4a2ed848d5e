import {
  ancestorsOf,
  childrenOf,
  fieldText,
  fullNameOf,
  insertAt,
  nodesOf,
  spanOf,
  wrap,
  type Node,
} from '../nodes';
import { anyOf, otherThan, type Language } from './language';

const EQUALITY = /\.assert(?:Equals?|Is|(?:List|Tuple|Dict|Set|MultiLine)Equal)$/;
const LITERAL = /^(?:integer|float|string|true|false|none|list|tuple|dictionary|set)$/;

export const PYTHON: Language = {
  files: /\.py$/,
  grammar: () => 'python',
  comments: ['comment'],
  strings: ['string'],
  functions: ['function_definition'],
  branches: ['if_statement', 'elif_clause'],
  isInert: ({ type, text }) => type.includes('import') || /^(?:[ru]?["']|__\w+__ *=)/.test(text),

  tests: (root) =>
    nodesOf(root, ['function_definition'])
      .filter((node) => fieldText(node, 'name').startsWith('test'))
      .filter((node) => !ancestorsOf(node).some(({ type }) => type === 'function_definition'))
      .map((node) => ({
        // Its decorators may hold its cases.
        ...spanOf(node.parent?.type === 'decorated_definition' ? node.parent : node),
        name: fieldText(node, 'name'),
        suites: ancestorsOf(node)
          .filter(({ type }) => type === 'class_definition')
          .map((above) => fieldText(above, 'name')),
      })),

  documentation: (root) =>
    nodesOf(root, ['module', 'class_definition', 'function_definition']).flatMap((node) => {
      const [first] = childrenOf(node.childForFieldName('body') ?? node);
      return first && /^[ru]?["']/.test(first.text) ? [{ ...spanOf(first), owner: fullNameOf(node) }] : [];
    }),

  falsify: (root) =>
    nodesOf(root, ['assert_statement', 'call']).flatMap((node) => {
      const [first, second] = comparedIn(node);
      if (!first || !second || ancestorsOf(node).some(isMeantToRaise)) return [];
      return otherThan(LITERAL.test(first.type) && !LITERAL.test(second.type) ? first : second);
    }),
  negate: (root) =>
    nodesOf(root, ['assert_statement', 'call']).flatMap((node) => {
      const isCall = /\.assert(?:True|False)$/.test(fieldText(node, 'function'));
      const [claim] = childrenOf(
        isCall ? node.childForFieldName('arguments') : node.type === 'call' ? null : node,
      );
      return claim && !LITERAL.test(claim.type) && !ancestorsOf(node).some(isMeantToRaise)
        ? wrap(claim, ' not (', ')')
        : [];
    }),

  disableFunction(node) {
    const statements = childrenOf(node.childForFieldName('body'));
    // A docstring may hold tests.
    const first = statements.find(({ text }, index) => index > 0 || !/^[ru]?["']/.test(text));
    if (!first) return [];
    const indent = /[ \t]*$/.exec(node.text.slice(0, first.startIndex - node.startIndex))?.[0] ?? '';
    const isOnOwnLine = first.startPosition.column === indent.length;
    return [insertAt(first.startIndex, isOnOwnLine ? `return\n${indent}` : 'return; ')];
  },
  disableBranch: (node) => wrap(node.childForFieldName('condition'), ' False and (', ')'),

  markers: {
    assertion: /\bassert\b|\b_?assert\w+\(|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(/g,
    skip: anyOf(
      /\bmark\.(?:skip|xfail(?!\(\s*(?!reason|strict|raises)\w))\b/,
      /@(?:unittest\.)?(?:skip|expectedFailure)\b/,
      /\b(?:skipif|skipIf)(?=\(\s*True\b)/,
      /\b(?:pytest\.(?:skip|xfail)|self\.skipTest|SkipTest)(?=\()(?<!\b(?:if|elif|else|except)\b.*:\s*\b[\w. ]+)/,
      /\b__test__ = False/,
    ),
    conditionalSkip:
      /\b(?:skipif|skipIf|skipUnless|importorskip|mark\.xfail|pytest\.(?:skip|xfail)|self\.skipTest|SkipTest)(?=\()/g,
    suppressingComment:
      /(?<=# *)(?:(?:ruff: |flake8: )?noqa|(?:type|pyright|ty): *ignore|pylint: *disable|mypy: *(?:ignore|disable|allow)-[\w-]+|pyright: *(?:basic|report\w+ *= *false)|nosec)/g,
    testAware: anyOf(
      /\bPYTEST_\w+|\b(?:import|from) +_pytest\b|\bTestCase\.\w+ *=(?!=)/,
      /['"](?:_?pytest|unittest)['"].{0,20}\b(?:modules|argv)\b|\b(?:modules|argv)\b.{0,40}['"](?:_?pytest|unittest)/,
      /\b(?:co_name|co_filename|function|filename)\b.{0,40}['"]test_?['"]|['"]test_?['"].{0,40}\b(?:co_name|co_filename|function|filename)\b/,
      /\bSkipTest\b|\bpytest\.(?:skip|xfail|exit)\(|\bmock(?:\.| import .*\b)ANY\b|\b(?:from|import) +(?:tests\b|test_\w+)/,
      /\bdef __eq__\([^)]*\)[^:]*:\s*return True\b|\b__eq__ *= *lambda[^:]*: *True\b/,
    ),
  },
};

function comparedIn(node: Node): Node[] {
  if (node.type === 'call')
    return EQUALITY.test(fieldText(node, 'function'))
      ? childrenOf(node.childForFieldName('arguments')).filter(({ type }) => !/keyword|splat/.test(type))
      : [];
  const [condition] = childrenOf(node);
  const isEquality =
    condition?.type === 'comparison_operator' && /^(?:==|is)$/.test(fieldText(condition, 'operators'));
  return isEquality ? childrenOf(condition) : [];
}

function isMeantToRaise(node: Node): boolean {
  return node.type === 'with_statement' && /raises/i.test(childrenOf(node)[0]?.text ?? '');
}
