const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** A posting is one small integer: the document's slot, then the term's count in it. */
const COUNT_BITS = 4;
const HIGHEST_COUNT = 2 ** COUNT_BITS - 1;

interface Term {
  text: string;
  postings: number[];
  /** The postings whose document is still there. */
  live: number;
}

/**
 * An inverted index that is updated in place. Adding and removing cost what the document's terms cost, whatever
 * the index holds. Its statistics count only present documents, so scores do not depend on its history.
 */
export class Bm25 {
  private readonly terms = new Map<string, Term>();
  /** By slot. A slot is never used twice, so a posting that outlives its document points at nothing. */
  private readonly termsOfSlot: (Term[] | undefined)[] = [];
  /** By slot; 0 once removed. */
  private readonly lengths: number[] = [];
  private documents = 0;
  private totalLength = 0;
  /** All zero between searches. */
  private sums = new Float64Array(0);

  /** Returns the document's slot. Slots count up from 0. */
  add(words: readonly string[]): number {
    const slot = this.lengths.length;
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    this.termsOfSlot.push([...counts].map(([text, count]) => this.post(text, slot, count)));
    this.lengths.push(words.length);
    this.documents += 1;
    this.totalLength += words.length;
    return slot;
  }

  remove(slot: number): void {
    const terms = this.termsOfSlot[slot];
    if (!terms) return;
    this.documents -= 1;
    this.totalLength -= this.lengths[slot] ?? 0;
    this.lengths[slot] = 0;
    this.termsOfSlot[slot] = undefined;
    for (const term of terms) {
      term.live -= 1;
      if (term.live === 0) this.terms.delete(term.text);
      // Sweeping only when half are dead spreads its cost evenly over the removals.
      else if (term.live * 2 < term.postings.length) {
        term.postings = term.postings.filter((posting) => this.lengths[posting >> COUNT_BITS] !== 0);
      }
    }
  }

  /** The most used of the terms that pass the test. */
  termsWhere(test: (text: string) => boolean, limit: number): string[] {
    const found: Term[] = [];
    for (const term of this.terms.values()) if (test(term.text)) found.push(term);
    return found
      .sort((one, other) => other.live - one.live || (one.text < other.text ? -1 : 1))
      .slice(0, limit)
      .map(({ text }) => text);
  }

  /** Visits each document that has any of the words. */
  score(words: readonly string[], visit: (slot: number, score: number) => void): void {
    if (this.sums.length < this.lengths.length) this.sums = new Float64Array(this.lengths.length * 2);
    const matched: number[] = [];
    for (const word of words) {
      const term = this.terms.get(word);
      if (term) this.accumulate(term, matched);
    }
    // Later documents win ties, so meeting them first saves the visitor from replacing its best again and again.
    for (const slot of matched.reverse()) {
      const score = this.sums[slot] ?? 0;
      this.sums[slot] = 0;
      visit(slot, score);
    }
  }

  private accumulate({ postings, live }: Term, matched: number[]): void {
    const { sums, lengths } = this;
    const weight = Math.log(1 + (this.documents - live + 0.5) / (live + 0.5)) * (SATURATION + 1);
    const base = SATURATION * (1 - LENGTH_WEIGHT);
    const perWord = (SATURATION * LENGTH_WEIGHT * this.documents) / this.totalLength;
    for (const posting of postings) {
      const slot = posting >> COUNT_BITS;
      const length = lengths[slot] ?? 0;
      if (length === 0) continue;
      const count = posting & HIGHEST_COUNT;
      const sum = sums[slot] ?? 0;
      if (sum === 0) matched.push(slot);
      sums[slot] = sum + (weight * count) / (count + base + perWord * length);
    }
  }

  private post(text: string, slot: number, count: number): Term {
    let term = this.terms.get(text);
    if (!term) this.terms.set(text, (term = { text, postings: [], live: 0 }));
    term.postings.push((slot << COUNT_BITS) | Math.min(count, HIGHEST_COUNT));
    term.live += 1;
    return term;
  }
}
