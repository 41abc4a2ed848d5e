import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CACHE } from '../../build/files.ts';
import type { Product } from '../product.ts';
import type { Judgement } from './judge.ts';

export const FOLDER = path.join(CACHE, 'bench-evidence');
/** What the JavaScript projects would install, installed once. */
export const TOOLS = path.join(FOLDER, 'tools');

/** Prints its figures, and says whether it is complete and meets its target. */
export type Part = (product: Product, results: Results) => Promise<boolean>;

/** What a part has found so far. It is kept on disk, so a run that is stopped goes on where it was. */
export class Results {
  private readonly file: string;
  private readonly deadline: number;
  private readonly known: Map<string, Judgement>;

  constructor(name: string, deadline: number) {
    mkdirSync(FOLDER, { recursive: true });
    this.file = path.join(FOLDER, `${name}.jsonl`);
    this.deadline = deadline;
    const lines = existsSync(this.file) ? readFileSync(this.file, 'utf8').trim().split('\n') : [];
    this.known = new Map(lines.filter(Boolean).map((line) => JSON.parse(line) as [string, Judgement]));
  }

  /** Null when it is not known, and the time is up. */
  async of(key: string, judge: () => Promise<Judgement>): Promise<Judgement | null> {
    const known = this.known.get(key);
    if (known || Date.now() > this.deadline) return known ?? null;
    const judgement = await judge();
    appendFileSync(this.file, `${JSON.stringify([key, judgement])}\n`);
    return judgement;
  }
}
