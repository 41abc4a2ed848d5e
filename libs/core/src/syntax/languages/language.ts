import { insertAt, wrap, type Node, type Span, type TextEdit } from '../nodes';

export interface DeclaredTest extends Span {
  name: string;
  /** The names of the groups or classes around it. */
  suites: string[];
}

/** The documentation of a module, class or function. */
interface Documentation extends Span {
  owner: string;
}

/** All that Countersign knows of one language. Lists of strings name node types of its grammar. */
export interface Language {
  files: RegExp;
  grammar(path: string): string;
  comments: readonly string[];
  strings: readonly string[];
  functions: readonly string[];
  branches: readonly string[];
  /** Whether a statement at the top of a file only names things, as an import or a type does. */
  isInert(statement: Node): boolean;
  tests(root: Node): DeclaredTest[];
  /** Where a source file holds tests of its own. */
  inlineTests?(root: Node): Span[];
  /** Where documentation may hold examples that run as tests. */
  documentation?(root: Node): Documentation[];
  /** Makes each assertion of equality expect what it cannot get. */
  falsify(root: Node): TextEdit[];
  /** Turns assertions of truth round, for tests that have no other. */
  negate?(root: Node): TextEdit[];
  /** Makes a function do nothing, in a way that still compiles. */
  disableFunction(node: Node, path: string): TextEdit[];
  /** Keeps a branch from being taken. */
  disableBranch(node: Node): TextEdit[];
  markers: Markers;
}

/** Names to look for, as global patterns. Unless noted, they see neither strings nor comments. */
interface Markers {
  assertion: RegExp;
  /** Skips a test, or by focusing on one, all others. */
  skip: RegExp;
  /** Skips under a condition, which is no loss in a test that is new. */
  conditionalSkip: RegExp;
  /** Sees only comments. */
  suppressingComment?: RegExp;
  suppressingCode?: RegExp;
  /** Finds out whether a test is running, or reaches into the runner. Sees strings too. */
  testAware: RegExp;
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}

/** Another value than this one. A number or a string keeps its type, so that code cannot agree to that type alone. */
export function otherThan(expected: Node): TextEdit[] {
  if (/^\d+(\.\d+)?$/.test(expected.text)) return [insertAt(expected.startIndex, '7')];
  const opening = expected.type === 'string' ? /^\w*("""|'''|"|')/.exec(expected.text) : null;
  return opening ? [insertAt(expected.startIndex + opening[0].length, 'not ')] : wrap(expected, '[', ', 0]');
}
