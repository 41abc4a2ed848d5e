import type { TextEdit } from '../syntax/nodes';
import { failuresOf, type TestReport } from '../test-reports/test-report';
import { endedWell, type Outcome } from '../trials/trial';
import { notTried, type Mark } from './line-marks';
import type { Unit } from './units';

const MOST_NAMED_TESTS = 20;
const WORD = /[A-Za-z_$][\w$]{2,}|\d{2,}/g;
const KEYWORD =
  /^(const|let|var|function|func|def|return|else|elif|for|while|not|and|nil|null|None|true|false|True|False|undefined|self|this|new|typeof|throw|raise|export|err|string|int)$/;
const OUT_OF_TIME = /time[d ]*out|deadline/i;
const UNNOTICED: Mark = {
  status: 'UNNOTICED',
  tests: [],
  reason: 'The tests still pass when this is taken back or broken.',
};
const SHOWS_NOTHING = notTried('Without it the code does not compile, load or end, which shows nothing.');

/** What one run tries: a mutation of each of some units. */
export type Mutant = readonly { unit: Unit; edits: readonly TextEdit[] }[];

/**
 * Chooses what to try next, so that a few runs find the most unnoticed code. What the changed tests never speak of
 * comes first. When there are more units than runs, several are tried at once: if the tests pass, all are unnoticed.
 */
export class MutationPlan {
  private open: Unit[];
  private readonly spoiled = new Map<Unit, number>();
  private readonly kinship: Map<Unit, number>;
  private mayGroup = true;

  /** `testText`: what the change adds to tests. */
  constructor(units: readonly Unit[], testText: string) {
    const spoken = new Set(testText.match(WORD));
    this.kinship = new Map(units.map((unit) => [unit, kinshipOf(unit, spoken)]));
    const depth = ({ parent }: Unit): number => (parent ? depth(parent) + 1 : 0);
    const rank = (unit: Unit): number => depth(unit) + (this.kinship.get(unit) ?? 0);
    this.open = units.toSorted((a, b) => rank(a) - rank(b));
  }

  /** Null when every unit has its mark. A unit with no mutation comes with no edits. */
  next(runsLeft: number): Mutant | null {
    const [first] = this.open;
    if (!first) return null;
    const strangers = this.open.filter(
      (unit) => this.kinship.get(unit) === 0 && !unit.parent && this.editsOf(unit).length > 0,
    );
    const isTight = this.open.length > runsLeft && runsLeft > 2;
    const units = this.mayGroup && isTight && strangers.length > 1 ? strangers : [first];
    return units.map((unit) => ({ unit, edits: this.editsOf(unit) }));
  }

  /** Takes how the checks ended, or null for a mutant that could not be run. Gives the marks that follow. */
  record(mutant: Mutant, outcomes: readonly Outcome[] | null): [Unit, Mark][] {
    const units = mutant.map(({ unit }) => unit);
    if (outcomes?.every(passesInFull)) {
      const isWithin = (unit: Unit | null): boolean =>
        unit !== null && (units.includes(unit) || isWithin(unit.parent));
      return this.close(this.open.filter(isWithin), UNNOTICED);
    }
    const [unit] = units;
    if (!unit || units.length > 1) {
      this.mayGroup = false;
      return [];
    }
    const failures = (outcomes ?? [])
      .flatMap(({ report }) => failuresOf(report))
      .filter(({ failedToLoad }) => !failedToLoad);
    if (failures.length > 0) {
      const tests = [...new Set(failures.map(({ name }) => name))].slice(0, MOST_NAMED_TESTS);
      return this.close([unit], { status: 'NOTICED', tests, reason: null });
    }
    this.spoiled.set(unit, (this.spoiled.get(unit) ?? 0) + 1);
    return this.editsOf(unit).length > 0 ? [] : this.close([unit], SHOWS_NOTHING);
  }

  /** Gives up on the rest. */
  abandon(reason: string): [Unit, Mark][] {
    return this.close(this.open, notTried(reason));
  }

  private editsOf(unit: Unit): readonly TextEdit[] {
    return unit.mutations[this.spoiled.get(unit) ?? 0] ?? [];
  }

  private close(units: readonly Unit[], mark: Mark): [Unit, Mark][] {
    const closed = new Set(units);
    this.open = this.open.filter((unit) => !closed.has(unit));
    return units.map((unit) => [unit, mark]);
  }
}

/** Whether all that went wrong in a run could come from too little processor time. */
export function mayBeStarved({ outcome, report }: { outcome: string; report?: TestReport | null }): boolean {
  const failures = failuresOf(report);
  return (
    outcome === 'timed_out' ||
    (failures.length > 0 && failures.every(({ message }) => OUT_OF_TIME.test(message ?? '')))
  );
}

function passesInFull(outcome: Outcome): boolean {
  return (
    endedWell(outcome) && (outcome.report?.tests.length ?? 0) > 0 && failuresOf(outcome.report).length === 0
  );
}

/** From 0 to just under 1: how much of a unit's wording the changed tests share. */
function kinshipOf({ code, functionName }: Unit, spoken: ReadonlySet<string>): number {
  const words = new Set(
    [...(code.match(WORD) ?? []), functionName].filter((word) => word && !KEYWORD.test(word)),
  );
  return [...words].filter((word) => spoken.has(word)).length / (words.size + 1);
}
