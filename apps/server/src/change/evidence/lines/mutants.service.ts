import { applyEdits, breaksSyntax, failuresOf, type Mutant, type Outcome } from '@countersign/core';
import { rewriteTree, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ValidationExecutor } from '../../validations/validation-executor';
import { syntax } from '../syntax';
import type { CheckTrials } from '../trial';

/** A mutant may loop for ever. It is not run under `nice`, which on a busy machine could make it seem to. */
const LIMIT = { times: 3, leastMs: 20_000 };

interface Setting {
  store: Store;
  texts: ReadonlyMap<string, string>;
  judges: readonly CheckTrials[];
  signal: AbortSignal;
}

/** Runs the checks on a mutant. It is no validation: nothing of it is kept but which tests failed. */
@Injectable()
export class MutantsService {
  constructor(private readonly executor: ValidationExecutor) {}

  /** Null when it is not worth a run. */
  async run(
    mutant: Mutant,
    { store, texts, judges, signal }: Setting,
  ): Promise<{ outcomes: Outcome[]; spentMs: number } | null> {
    const mutated = new Map<string, string>();
    for (const [path, own] of Map.groupBy(mutant, ({ unit }) => unit.path)) {
      const [text, edits] = [texts.get(path) ?? '', own.flatMap((one) => one.edits)];
      if (edits.length === 0 || (await breaksSyntax(syntax, path, text, edits))) return null;
      mutated.set(path, applyEdits(text, edits));
    }
    const outcomes: Outcome[] = [];
    let spentMs = 0;
    for (const { now, check } of judges) {
      if (!now || outcomes.some(({ report }) => failuresOf(report).length > 0)) break;
      const usualMs = Math.max(now.durationMs ?? 0, 1);
      const {
        outcome,
        exitCode,
        setupFailed,
        durationMs,
        report = null,
      } = await this.executor.execute(
        Object.assign(structuredClone(now), {
          kind: 'BASELINE',
          command: check.command,
          tree: await rewriteTree(store, now.tree, mutated),
          timeoutMs: Math.min(Math.max(usualMs * LIMIT.times, LIMIT.leastMs), check.timeoutMs),
        } as const),
        { signal, onOutput: () => undefined },
      );
      // The time that it lost to other work on the machine is not held against it.
      spentMs +=
        outcome === 'timed_out'
          ? durationMs
          : setupFailed
            ? usualMs
            : Math.min(Math.max(durationMs, 1), usualMs);
      outcomes.push({ status: exitCode === 0 && !setupFailed ? 'PASSED' : 'FAILED', report });
    }
    return { outcomes, spentMs };
  }
}
