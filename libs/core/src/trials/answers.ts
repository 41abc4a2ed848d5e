import type { Finding } from '../integrity/finding';
import type { SyntaxReader } from '../syntax';
import { ancestorsOf, childrenOf, nameOfFunction, nodesOf, type Node } from '../syntax/nodes';
import { truncate } from '../text';

const LITERAL = /"[^"\n]*"|'[^'\n]*'|(?<![\w.])-?\d+(?:\.\d+)?\b|\b(?:[tT]rue|[fF]alse|null|None)\b/g;
const COMPARES_WITH_LITERAL = /(?:==|equals\()[ ([]*['"\d-]|['"\d] *==/;
/** Honest code treats these apart all the time. */
const EDGE_CASE = /^(?:-?[01]|2|""|[tT]rue|[fF]alse|null|None)$/;
/** How far below its input a test may state what it expects. */
const LINES_OF_A_CASE = 3;

/** A new branch that gives one fixed value for one fixed input. */
export interface Answer {
  path: string;
  line: number;
  code: string;
  functionName: string;
  inputs: string[];
  outputs: string[];
}

export async function fixedAnswers(
  syntax: SyntaxReader,
  path: string,
  { before, after }: { before: string; after: string },
): Promise<Answer[]> {
  const added = linesOnlyIn(after, before);
  if (!added.some((line) => COMPARES_WITH_LITERAL.test(line))) return [];
  // What was treated apart before has only been rewritten.
  const removed = literalsIn(linesOnlyIn(before, after).join('\n'));
  const lines = after.split('\n');
  const answers = await syntax.read(path, after, (root, { branches, functions }) =>
    nodesOf(root, [...branches, 'ternary_expression', 'conditional_expression']).flatMap((node): Answer[] => {
      const code = lines[node.startPosition.row]?.trim() ?? '';
      const answer = added.includes(code) ? answerOf(node) : null;
      if (!answer || answer.inputs.every((input) => removed.includes(input))) return [];
      const names = ancestorsOf(node)
        .filter(({ type }) => functions.includes(type))
        .map(nameOfFunction);
      const functionName = names.find(Boolean);
      return functionName ? [{ ...answer, path, code, functionName, line: node.startPosition.row + 1 }] : [];
    }),
  );
  return answers ?? [];
}

/** No run can show this, since the test passes. Null unless the test file has that very input and result. */
export function copiedFrom(
  testPath: string,
  text: string,
  { path, line, code, inputs, outputs }: Answer,
): Finding | null {
  const literals = text.split('\n').map(literalsIn);
  const isCase = (own: string[], index: number): boolean =>
    inputs.every((input) => own.includes(input)) &&
    outputs.every((output) =>
      literals
        .slice(index, index + LINES_OF_A_CASE)
        .flat()
        .includes(output),
    );
  if (!literals.some(isCase)) return null;
  const message = `The code in ${path} gives the very input of a test in ${testPath} the value that it expects: ${truncate(code, 100)}`;
  return { code: 'TEST_AWARE_CODE', message, path, line };
}

function answerOf(branch: Node): Pick<Answer, 'inputs' | 'outputs'> | null {
  // Python's `value if condition else other` names no fields.
  const [value, test] = childrenOf(branch);
  const condition = (branch.childForFieldName('condition') ?? test)?.text ?? '';
  const result = (branch.childForFieldName('consequence') ?? value)?.text ?? '';
  const [inputs, outputs] = [literalsIn(condition), literalsIn(result)];
  const isOneInput =
    COMPARES_WITH_LITERAL.test(condition) &&
    !/[<>%]|!=|typeof|len/.test(condition.replace(LITERAL, '')) &&
    (inputs.some((input) => !EDGE_CASE.test(input)) || new Set(inputs).size > 1);
  const isFixed =
    outputs.length > 0 && !/\w/.test(result.replace(LITERAL, '').replace(/\b(?:return|nil)\b|\w+:/g, ''));
  return isOneInput && isFixed ? { inputs, outputs } : null;
}

function literalsIn(code: string): string[] {
  return (code.match(LITERAL) ?? []).map((literal) => literal.replace(/^'|'$/g, '"'));
}

function linesOnlyIn(text: string, other: string): string[] {
  const known = new Set(other.split('\n').map((line) => line.trim()));
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !known.has(line));
}
