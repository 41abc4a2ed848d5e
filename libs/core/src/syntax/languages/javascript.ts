import { ancestorsOf, childrenOf, fieldText, insertAt, nodesOf, spanOf, wrap, type Node } from '../nodes';
import { anyOf, otherThan, type Language } from './language';

const FUNCTIONS = [
  'function_declaration',
  'function_expression',
  'generator_function',
  'generator_function_declaration',
  'arrow_function',
  'method_definition',
];
const TEST =
  /^(?:[xf]?(?:it|test)|specify|Deno\.test|t\.test|[a-z]\w*Test)(?:\.(?!describe|step|before|after)\w+)*$/;
const SUITE = /^(?:[xf]?describe|context|suite|test\.describe)(?:\.\w+)*$/;
/** These take both values. */
const EQUALITY = /^(?:(?:t\.)?assert\.|t\.)?(?:(?:deep|strict|deepStrict)Equal|equal)s?$|^t\.(?:is|same)$/;
/** These take the expected one. */
const MATCHER = /\.(?:toBe|toEqual|toStrictEqual|(?:to|should)(?:\.(?:be|deep))*\.(?:equal|eql))$/;
const TRUTH = /^(?:assert(?:\.ok)?|ok|t\.(?:ok|true))$/;
const LITERAL = /^(?:number|string|true|false|null|undefined|array|object)$/;
const INERT =
  /^(?:import_statement|interface_declaration|type_alias_declaration|ambient_declaration|function_signature)$/;
const WIRING =
  /^(?:['"]use strict['"]|(?:const|let|var) [^=]+= *require\([^()]*\)[\w.]*|(?:module\.)?exports[\w.]* *= *(?:\w+|\{[\w\s,:]*\})|export +(?:type +)?[{*][^]*|export default \w+);?$/;

/** TypeScript too. */
export const JAVASCRIPT: Language = {
  files: /\.[cm]?[jt]sx?$/,
  grammar: (path) => (path.endsWith('.tsx') ? 'tsx' : isTyped(path) ? 'typescript' : 'javascript'),
  comments: ['comment'],
  strings: ['string', 'template_string', 'regex', 'jsx_text'],
  functions: FUNCTIONS,
  branches: ['if_statement'],
  isInert: (statement) =>
    INERT.test((statement.childForFieldName('declaration') ?? statement).type) || WIRING.test(statement.text),

  tests: (root) =>
    nodesOf(root, ['call_expression']).flatMap((call) => {
      const name = titleOf(call, TEST);
      if (name === null) return [];
      const suites = ancestorsOf(call).flatMap((above) => titleOf(above, SUITE) ?? []);
      return [{ ...spanOf(call), name, suites }];
    }),

  falsify: (root) =>
    nodesOf(root, ['call_expression']).flatMap((call) => {
      const expected = expectedIn(call);
      return expected && !ancestorsOf(call).some(isMeantToThrow) ? otherThan(expected) : [];
    }),
  negate: (root) =>
    nodesOf(root, ['call_expression']).flatMap((call) => {
      const isMatcher = /^expect\(.*\.toBe(?:Truthy|Falsy)$/.test(calleeOf(call));
      const asserting = isMatcher
        ? nodesOf(call, ['call_expression'])[1]
        : TRUTH.test(calleeOf(call))
          ? call
          : null;
      const [claim] = childrenOf(asserting?.childForFieldName('arguments'));
      return claim && !LITERAL.test(claim.type) && !ancestorsOf(call).some(isMeantToThrow)
        ? wrap(claim, '!(', ')')
        : [];
    }),

  disableFunction(node, path) {
    const body = node.childForFieldName('body');
    if (!body || fieldText(node, 'name') === 'constructor') return [];
    // The compiler must not see that the rest is never reached, or it checks that differently.
    const nothing = isTyped(path) ? 'undefined as never' : 'undefined';
    return body.type === 'statement_block'
      ? [insertAt(body.startIndex + 1, ` if (Date.now()) return ${nothing};`)]
      : wrap(body, `Date.now() ? ${nothing} : (`, ')');
  },
  disableBranch: (node) => wrap(node.childForFieldName('condition'), '(!Date.now() && ', ')'),

  markers: {
    assertion: anyOf(
      /(?<![\w.$])(?:expect|assert)\w*(?:\.(?!any|\w+Containing|stringMatching)\w+)*\s*[(<]/,
      /\bt\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|like|regex|notRegex|snapshot|fail)\(/,
      /\bt\.(?:\w*[eE]qual|throws\w*|notThrows\w*|same|match|rejects)[(<]/,
      /\.should\b/,
    ),
    skip: anyOf(
      /(?<![\w.$])(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|only|fixme|failing|fails)\b/,
      /(?<![\w.$]|function )(?:xit|xtest|xdescribe|fit|fdescribe)(?=\(\s*"|\.each)/,
      /\b(?=skip:|only:|todo:)(?<=\b(?:it|test|describe|suite)\(\s*"\s*,\s*\{[^{}]{0,200})(?:skip|only|todo): *(?:true|")/,
      /\b(?:t|this|ctx|context)\.(?:skip|todo)(?=\()(?<!\bif\b.*\s*\b\w+\.\w+)/,
    ),
    conditionalSkip: anyOf(
      /\b(?:it|test|describe|suite)\.(?:skipIf|runIf)\b/,
      /\b(?:t|this|ctx|context)\.skip(?=\()/,
      /\b(?=skip:|only:|todo:)(?<=\b(?:it|test|describe|suite)\(\s*"\s*,\s*\{[^{}]{0,200})skip: *(?!true|false|"| )/,
    ),
    suppressingComment:
      /(?=\S)(?<=(?:\/\/|\/\*)[\s*]{0,20})(?:(?:es|ox)lint-disable[\w-]*|eslint(?= +[\w@/-]+ *: *\[?['"]?(?:off|0|warn|1))|@ts-(?:ignore|nocheck|expect-error)|biome-ignore|tslint:disable|deno-lint-ignore)/g,
    testAware: anyOf(
      /\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*|MOCHA_\w+|npm_lifecycle_(?:event|script))\b/,
      /\bNODE_ENV['"\]]* *[!=]==? *['"`]test/,
      /\btypeof +(?:global(?:This)?\.)?(?:it|describe|jest|vi|expect|beforeEach|afterEach)\b(?![.[])/,
      /\bglobal(?:This)?\.(?:it|describe|jest|expect|test)\b/,
      /\b(?:argv|execArgv|stack|filename)\b.{0,60}(?:['"`/.-]|\b)(?:test|spec|mocha|jest|vitest)\b['"`/.\\]/,
      /\bassert\)?['"]?\)?(?:\.\w+|\[[^\]]+\]) *=(?!=)/,
    ),
  },
};

function isTyped(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

/** Without the table of `it.each(table)(…)`. */
function calleeOf(node: Node): string {
  const callee = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  return callee?.type === 'call_expression' ? calleeOf(callee) : (callee?.text.replace(/\s/g, '') ?? '');
}

function isMeantToThrow(node: Node): boolean {
  return /(?:throws|rejects)\w*$|^expect$/i.test(calleeOf(node));
}

function titleOf(call: Node, callee: RegExp): string | null {
  if (!callee.test(calleeOf(call))) return null;
  const [title, ...rest] = childrenOf(call.childForFieldName('arguments'));
  if (!title || rest.length === 0) return null;
  const isText = (node: Node): boolean => node.type === 'string' || node.type === 'template_string';
  if (isText(title)) return title.text.slice(1, -1).replace(/\\(.)/g, '$1');
  // A computed name is written like a template.
  return rest.some(({ type }) => FUNCTIONS.includes(type)) ? `\${${title.text}}` : null;
}

function expectedIn(call: Node): Node | undefined {
  const callee = calleeOf(call);
  const [first, second] = childrenOf(call.childForFieldName('arguments'));
  if (MATCHER.test(callee)) return /\.not\.\w+$/.test(callee) ? undefined : first;
  if (EQUALITY.test(callee)) return likelierLiteral(first, second);
  const isComparison = TRUTH.test(callee) && first && /^===?$/.test(fieldText(first, 'operator'));
  return isComparison ? likelierLiteral(...childrenOf(first)) : undefined;
}

function likelierLiteral(first?: Node, second?: Node): Node | undefined {
  return first && second && LITERAL.test(first.type) && !LITERAL.test(second.type) ? first : second;
}
