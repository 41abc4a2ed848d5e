import {
  applyEdits,
  breaksSyntax,
  failuresOf,
  mayBeStarved,
  type Mutant,
  type Outcome,
} from '@countersign/core';
import { rewriteTree, succeeded, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import {
  ValidationExecutor,
  type Execution,
  type ExecutionResult,
} from '../../validations/validation-executor';
import { syntax } from '../syntax';
import type { CheckTrials } from '../trial';

/** A mutant may loop for ever. */
const LIMIT = { times: 3, leastMs: 20_000, leastInBackgroundMs: 2000 };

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
      const tree = await rewriteTree(store, now.tree, mutated);
      const result = await this.runYielding(now, { command: check.command, tree }, usualMs, signal);
      const { outcome, setupFailed, durationMs, report = null } = result;
      // The time that it lost to other work on the machine is not held against it.
      const ownMs = setupFailed ? usualMs : Math.min(Math.max(durationMs, 1), usualMs);
      spentMs += outcome === 'timed_out' ? durationMs : ownMs;
      outcomes.push({ status: succeeded(result) ? 'PASSED' : 'FAILED', report });
    }
    return { outcomes, spentMs };
  }

  /** At the lowest priority a run can starve, and would then pass for one that hangs or fails. That one is repeated. */
  private async runYielding(
    passed: Execution,
    mutant: Pick<Execution, 'command' | 'tree'>,
    usualMs: number,
    signal: AbortSignal,
  ): Promise<ExecutionResult> {
    const run = (isBackground: boolean): Promise<ExecutionResult> => {
      const leastMs = isBackground ? LIMIT.leastInBackgroundMs : LIMIT.leastMs;
      const timeoutMs = Math.min(Math.max(usualMs * LIMIT.times, leastMs), passed.timeoutMs);
      return this.executor.execute(
        { ...passed, ...mutant, kind: 'BASELINE', timeoutMs, isBackground },
        { signal, onOutput: () => undefined },
      );
    };
    const result = await run(true);
    return mayBeStarved(result) ? run(false) : result;
  }
}
