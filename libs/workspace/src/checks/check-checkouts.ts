import { resolve } from 'node:path';
import { messageOf, type TestReport } from '@countersign/core';
import { type CommandOptions, type CommandResult, runCommand, type RunControls } from '../commands';
import type { Store } from '../git';
import type { Snapshot } from '../workspaces';
import { type Preparation, setupKeyOfFiles } from './preparation';
import { SetupFailure } from './quiet-setup';
import { ReportCollector } from './report-collector';
import { guardedSwap, type HookCall, runHooksIn } from './run-hooks';
import { recordedKey } from './setup-record';
import { Slot } from './slot';
import { SlotPool } from './slot-pool';
import { editTree } from './tree-edits';

export interface CheckoutRequest {
  readonly checkpoint: Snapshot;
  readonly baseCommit: string;
  /** What commands find checked out, at the base. */
  readonly branch?: string;
  readonly preparation: Preparation;
  readonly controls: RunControls;
}

export interface CheckRequest extends CheckoutRequest, Pick<CommandOptions, 'command' | 'env'> {
  /** A path or glob of the command's test reports. Default: the usual places. */
  readonly report?: string;
}

export type HooksRequest = CheckoutRequest & HookCall;

export interface CheckResult extends CommandResult {
  /** The rest of the result is then setup's, and the command never ran. */
  readonly setupFailed: boolean;
  /** A commit on top of the checkpoint, when the command changed tracked files. */
  readonly changed: Snapshot | null;
  readonly report?: TestReport | null;
}

interface Options {
  readonly store: Store;
  /** Belongs to this instance alone. */
  readonly directory: string;
  readonly maxNewFileBytes: number;
}

const NOT_RUN = { outcome: 'error', exitCode: null, durationMs: 0, droppedBytes: 0 } as const;

/** The checkouts in which one project's checks and hooks run. Calls at the same time get separate ones. */
export class CheckCheckouts {
  private readonly pool: SlotPool;

  constructor(private readonly options: Options) {
    this.pool = new SlotPool(resolve(options.directory), recordedKey);
  }

  /** Runs a command in the project's folder of a checkout of the checkpoint. */
  run(request: CheckRequest): Promise<CheckResult> {
    const { checkpoint, command, env } = request;
    return this.inSlot(checkpoint.tree, request, async (slot, controls) => {
      const reports = new ReportCollector(slot, controls, request.report);
      const result = await runCommand({
        ...(await reports.start(env)),
        command,
        cwd: slot.projectDirectory,
      });
      // The exit code stands even if the command left its checkout in a state that git cannot read.
      const unreadable = (error: unknown): string => {
        controls.onOutput('stderr', controls.redactor.redact(`\nEdits were not kept: ${messageOf(error)}\n`));
        return checkpoint.tree;
      };
      const tree = result.outcome === 'exited' ? await slot.editedTree().catch(unreadable) : checkpoint.tree;
      return {
        ...result,
        setupFailed: false,
        changed: await this.commit(checkpoint, tree, 'Edits by a check'),
        report: result.outcome === 'exited' ? await reports.collect(result.droppedBytes) : null,
      };
    }).catch(resultOfFailedSetup);
  }

  /** Runs the hooks as if the checkpoint were being committed on the base. */
  async runHooks(request: HooksRequest): Promise<CheckResult & { message: string }> {
    const { checkpoint, hooks, message } = request;
    const { store, maxNewFileBytes } = this.options;
    if (hooks.missing !== null) {
      request.controls.onOutput('stderr', request.controls.redactor.redact(`${hooks.missing}\n`));
      return { ...NOT_RUN, error: hooks.missing, setupFailed: false, changed: null, message };
    }
    // The base's hook files stand in for the session's while the hooks run, and give way again afterwards.
    const { session, base } = guardedSwap(await store.listFiles(checkpoint.tree), hooks);
    const judged = await editTree(store, checkpoint.tree, { remove: session, add: base });
    return this.inSlot(judged, request, async (slot, controls) => {
      const result = await runHooksIn(slot.root, request, controls);
      const installed = hooks.local.map((file) => file.path);
      const edited = result.outcome === 'exited' ? await slot.stagedTree(maxNewFileBytes, installed) : judged;
      const tree =
        edited === judged ? checkpoint.tree : await editTree(store, edited, { remove: base, add: session });
      return {
        ...result,
        setupFailed: false,
        changed: await this.commit(checkpoint, tree, 'Edits by a hook'),
      };
    }).catch((error: unknown) => ({ ...resultOfFailedSetup(error), message }));
  }

  /**
   * Lends a prepared checkout, with controls whose redactor knows the copied secrets.
   * Rejects with a `SetupFailure` when it cannot be prepared.
   */
  use<T>(
    request: CheckoutRequest,
    work: (projectDirectory: string, controls: RunControls) => Promise<T>,
  ): Promise<T> {
    return this.inSlot(request.checkpoint.tree, request, (slot, controls) =>
      work(slot.projectDirectory, controls),
    );
  }

  idleBytes(): Promise<number> {
    return this.pool.idleBytes();
  }

  /** Removes the checkouts that are not in use. The next check runs setup again. */
  discardIdle(): Promise<void> {
    return this.pool.discardIdle();
  }

  private async inSlot<T>(
    tree: string,
    { baseCommit, branch, preparation, controls }: CheckoutRequest,
    work: (slot: Slot, controls: RunControls) => Promise<T>,
  ): Promise<T> {
    const { store } = this.options;
    const files = await store.listFiles(tree);
    const key = await setupKeyOfFiles(files, preparation);
    return this.pool.borrow(key, async (directory) => {
      const slot = new Slot(store, directory, { tree, files, baseCommit, branch, preparation, key });
      const confined = { ...controls, sandbox: controls.sandbox?.with({ checkout: slot.root }) };
      await slot.fill(confined);
      return work(slot, confined);
    });
  }

  private async commit(parent: Snapshot, tree: string, message: string): Promise<Snapshot | null> {
    if (tree === parent.tree) return null;
    return { tree, commit: await this.options.store.commitTree({ tree, parents: [parent.commit], message }) };
  }
}

function resultOfFailedSetup(error: unknown): CheckResult {
  if (!(error instanceof SetupFailure)) throw error;
  const setupFailed = error.result.outcome !== 'cancelled';
  return { ...error.result, error: setupFailed ? error.message : null, setupFailed, changed: null };
}
