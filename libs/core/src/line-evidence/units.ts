import { withoutLayout } from '../integrity/versions';
import { applyEdits, languageOf, type SyntaxReader } from '../syntax';
import type { Language } from '../syntax/languages/language';
import { nameOfFunction, nodesOf, type Node, type TextEdit } from '../syntax/nodes';
import { codeLines, saysSomething } from './code-lines';
import { dependsOn, isEditOf, looseStatements, startOfOwner } from './statements';

const OTHER_CODE = /\.(sh|bash|rb|php|pl|lua|c|cc|cpp|h|hpp|cs|kt|scala|groovy|swift|dart|exs?|vue|svelte)$/;
/** No budget would reach the statements of a longer hunk. */
const MOST_LINES_TO_SPLIT = 200;
const BRANCHING = /\b(el)?if\b/;

/** A run of changed lines, as `git diff --unified=0` gives it. */
interface Hunk {
  oldStart: number;
  newStart: number;
  lines: readonly string[];
}

/** A piece of a change that is tried by itself: a new function, branch or statement, or the rest of a hunk. */
export interface Unit {
  path: string;
  /** Its own, without those of the units inside it. A deletion stands on the line before it. */
  lines: number[];
  /** The unit around it. If no test notices that, none notices this. */
  parent: Unit | null;
  /** Ways to take it back or break it. The next is tried when one does not compile or load. */
  mutations: TextEdit[][];
  /** The function that it is, or is in. */
  functionName: string;
  /** Its new code. */
  code: string;
  /** The same while neither it nor its function changes, wherever they move. */
  identity: string;
}

interface ChangedSource {
  path: string;
  before: string;
  after: string;
  hunks: readonly Hunk[];
}

/** Lines count from 1, and include both ends. */
interface Rows {
  first: number;
  last: number;
}

export function isCode(path: string): boolean {
  return languageOf(path) !== undefined || OTHER_CODE.test(path);
}

/** In a language that is not known, each hunk is one unit and can only be taken back. */
export async function changedUnits(syntax: SyntaxReader, file: ChangedSource): Promise<Unit[]> {
  const { path, before, after } = file;
  const oldCode = await syntax.read(path, before, (root, language) => codeLines(before, root, language));
  const units = await syntax.read(path, after, (root, language) => {
    return new UnitFinder(file, oldCode, { root, language }).units();
  });
  return units ?? new UnitFinder(file, null, null).units();
}

/** Whether a mutation can be ruled out without a run. A file that the grammar never understood cannot. */
export async function breaksSyntax(
  syntax: SyntaxReader,
  path: string,
  text: string,
  edits: readonly TextEdit[],
): Promise<boolean> {
  const hasError = (version: string): Promise<boolean | null> =>
    syntax.read(path, version, (root) => root.hasError);
  return (await hasError(applyEdits(text, edits))) === true && !(await hasError(text));
}

class UnitFinder {
  private readonly code: string[];
  private readonly oldLines: string[];
  private readonly offsets = [0];
  private readonly oldCode: readonly string[];
  private readonly language: Language | undefined;
  private readonly nodes: Node[] = [];
  private readonly statements: Node[] = [];
  private readonly added: ReadonlySet<number>;
  private readonly owners = new Map<number, Unit>();
  private readonly seen = new Map<string, number>();

  constructor(
    private readonly file: ChangedSource,
    oldCode: readonly string[] | null,
    parsed: { root: Node; language: Language } | null,
  ) {
    this.code = parsed ? codeLines(file.after, parsed.root, parsed.language) : file.after.split('\n');
    this.oldLines = file.before.split('\n');
    this.oldCode = oldCode ?? this.oldLines;
    this.language = parsed?.language;
    this.added = new Set(file.hunks.map(addedRows).flatMap(linesOf));
    for (const { index } of file.after.matchAll(/\n/g)) this.offsets.push(index + 1);
    if (!parsed) return;
    this.statements = looseStatements(parsed.root, this.code);
    this.nodes = nodesOf(parsed.root, [...parsed.language.functions, ...parsed.language.branches]).filter(
      (node) => !this.isFunction(node) || nameOfFunction(node) !== '',
    );
  }

  units(): Unit[] {
    const units = this.file.hunks.flatMap((hunk) => this.unitsOf(hunk));
    for (const unit of units) unit.lines = unit.lines.filter((line) => this.owners.get(line) === unit);
    return units.filter(({ lines }) => lines.length > 0);
  }

  private unitsOf(hunk: Hunk): Unit[] {
    const { oldStart, newStart, lines } = hunk;
    const { owners } = this;
    const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
    const rows = addedRows(hunk);
    const oldRange = [oldStart - 1, oldStart - 1 + count('-')] as const;
    const removed = count('-') > 0 ? this.oldCode.slice(...oldRange).join('\n') : '';
    if (withoutLayout(removed) === withoutLayout(this.codeOn(rows))) return [];

    const units = this.nodes
      .filter((node) => this.isNew(node, rows, removed))
      .map((node) => this.claim(node, this.disable(node)));
    const unowned = linesOf(rows).filter((line) => !owners.has(line) && saysSomething(this.code[line - 1]));
    const apart = this.statementsAmong(unowned, removed);
    const inStatements = new Set(apart.flatMap((node) => linesOf(this.rowsOf(node))));
    const rest = unowned.filter((line) => !inStatements.has(line));
    for (const node of apart) units.push(this.claim(node, [this.replace(this.rowsOf(node), '')]));
    const isDeletion = units.length === 0 && rest.length === 0 && saysSomething(removed);
    if (rest.length > 0 || isDeletion) {
      const hasNewFunction = this.nodes.some(
        (node) => this.isFunction(node) && this.isNew(node, rows, removed),
      );
      const old =
        count('-') > 0
          ? this.oldLines
              .slice(...oldRange)
              .map((line) => `${line}\n`)
              .join('')
          : '';
      const takeBack =
        hasNewFunction && !saysSomething(removed)
          ? rest.map((line) => this.replace({ first: line, last: line }, ''))
          : [this.replace(this.withoutEnds(rows, apart, rest), old)];
      const around = this.functionAround(rows);
      const broken = around ? this.disable(around) : [];
      const shown = isDeletion ? [Math.max(newStart, 1)] : rest;
      const unit = this.unit(rows, { lines: shown, parent: null, mutations: [takeBack, broken] }, removed);
      for (const line of shown) if (!owners.has(line)) owners.set(line, unit);
      units.unshift(unit);
    }
    return units;
  }

  /** A function or a branch that begins in the hunk, is all new, and is no edit of one that the hunk removes. */
  private isNew(node: Node, hunk: Rows, removed: string): boolean {
    const { first, last } = this.rowsOf(node);
    if (first < hunk.first || first > hunk.last || !saysSomething(this.code[first - 1])) return false;
    // A diff may take its closing brace, or a blank line in it, for one that was there before.
    if (linesOf({ first, last }).some((line) => !this.added.has(line) && saysSomething(this.code[line - 1])))
      return false;
    return this.isFunction(node)
      ? !removed.split(/[^\w$]+/).includes(nameOfFunction(node))
      : !BRANCHING.test(removed);
  }

  /** New statements that would otherwise pass as noticed because a line beside them is. */
  private statementsAmong(lines: readonly number[], removed: string): Node[] {
    if (lines.length > MOST_LINES_TO_SPLIT) return [];
    const open = new Set(lines);
    const found = this.statements.filter((node) => {
      const rows = this.rowsOf(node);
      if (!open.has(rows.first)) return false;
      const own = linesOf(rows).filter((line) => saysSomething(this.code[line - 1]));
      const others = this.codeOfLines(lines.filter((line) => line > rows.last));
      if (!own.every((line) => open.has(line)) || isEditOf(node, removed) || dependsOn(others, node.text))
        return false;
      for (const line of own) open.delete(line);
      return true;
    });
    // Something must be left to stand for the hunk.
    return open.size > 0 ? found : found.slice(1);
  }

  /** The hunk less the statements at its ends that can do without its `rest`, and so must not vouch for that. */
  private withoutEnds(hunk: Rows, statements: readonly Node[], rest: readonly number[]): Rows {
    const given = this.codeOfLines(rest);
    const free = statements
      .filter((node) => startOfOwner(node) < hunk.first && !dependsOn(node.text, given))
      .map((node) => this.rowsOf(node));
    let { first, last } = hunk;
    for (const rows of free)
      if (this.codeOn({ first, last: rows.first - 1 }).trim() === '') first = rows.last + 1;
    for (const rows of free.toReversed())
      if (this.codeOn({ first: rows.last + 1, last }).trim() === '') last = rows.first - 1;
    return { first, last };
  }

  /** Nodes come outermost first, so an inner one takes its lines from the one around it. */
  private claim(node: Node, mutation: TextEdit[]): Unit {
    const { owners } = this;
    const rows = this.rowsOf(node);
    const outer = owners.get(rows.last) ?? null;
    const unit = this.unit(rows, { lines: linesOf(rows), parent: outer, mutations: [mutation] }, '');
    // One that shares its first line with the start of the outer one cannot be shown apart from it.
    if (outer?.lines[0] !== rows.first) for (const line of unit.lines) owners.set(line, unit);
    return unit;
  }

  private unit(rows: Rows, known: Pick<Unit, 'lines' | 'parent' | 'mutations'>, removed: string): Unit {
    const around = this.functionAround(rows);
    const code = this.codeOn(rows);
    const identity = [around ? this.codeOn(this.rowsOf(around)) : '', code, removed]
      .map(withoutLayout)
      .join('\n');
    const repeats = this.seen.get(identity) ?? 0;
    this.seen.set(identity, repeats + 1);
    return {
      ...known,
      path: this.file.path,
      mutations: known.mutations.filter((edits) => edits.length > 0),
      functionName: around ? nameOfFunction(around) : '',
      code,
      identity: `${repeats}\n${identity}`,
    };
  }

  private functionAround({ first, last }: Rows): Node | undefined {
    return this.nodes.findLast((node) => {
      const rows = this.rowsOf(node);
      return (
        this.isFunction(node) && rows.first <= Math.min(first, last) && rows.last >= Math.max(first, last)
      );
    });
  }

  private isFunction({ type }: Node): boolean {
    return this.language?.functions.includes(type) ?? false;
  }

  private disable(node: Node): TextEdit[] {
    const { language, file } = this;
    return (
      (this.isFunction(node) ? language?.disableFunction(node, file.path) : language?.disableBranch(node)) ??
      []
    );
  }

  /** A branch ends where its `else` begins. */
  private rowsOf(node: Node): Rows {
    const end = node.childForFieldName('consequence') ?? node;
    return { first: node.startPosition.row + 1, last: end.endPosition.row + 1 };
  }

  private codeOn({ first, last }: Rows): string {
    return this.code.slice(first - 1, last).join('\n');
  }

  private codeOfLines(lines: readonly number[]): string {
    return lines.map((line) => this.code[line - 1]).join('\n');
  }

  private replace({ first, last }: Rows, text: string): TextEdit {
    const offsetOf = (line: number): number => this.offsets[line - 1] ?? this.file.after.length;
    return { start: offsetOf(first), end: offsetOf(last + 1), text };
  }
}

function addedRows({ newStart, lines }: Hunk): Rows {
  const count = lines.filter((line) => line.startsWith('+')).length;
  return count > 0
    ? { first: newStart, last: newStart + count - 1 }
    : { first: newStart + 1, last: newStart };
}

function linesOf({ first, last }: Rows): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
