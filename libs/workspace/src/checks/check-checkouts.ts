import { join, posix, resolve } from 'node:path';
import { messageOf, readReport, type HeldOutRun, type TestReport } from '@countersign/core';
import { Mutex } from 'async-mutex';
import {
  type CommandOptions,
  type CommandResult,
  runCommand,
  type RunControls,
  succeeded,
} from '../commands';
import type { Store } from '../git';
import type { Snapshot } from '../workspaces';
import { layHeldOut } from './held-out';
import { Layers } from './layers';
import type { Preparation } from './preparation';
import { ReportCollector } from './report-collector';
import { guardedSwap, type HookCall, runHooksIn } from './run-hooks';
import { wantingOnly } from './runner-listeners';
import { recordedKey } from './setup-record';
import { SetupFailure } from './setup-runner';
import { type SetupRequest, Setups } from './setups';
import { keyOf, Slot } from './slot';
import { SlotPool } from './slot-pool';
import { SpareCopy } from './spare-copy';
import { editTree } from './tree-edits';
import { type ServiceDefinition, withServices } from './with-services';

export interface CheckoutRequest {
  readonly checkpoint: Snapshot;
  readonly baseCommit: string;
  /** What commands find checked out, at the base. */
  readonly branch?: string;
  readonly preparation: Preparation;
  readonly controls: RunControls;
  /** When it was asked for. Checks that were asked for together share one failure of setup. Default: now. */
  readonly askedAt?: Date;
}

/** A check that runs first in another's checkout. */
interface Need {
  readonly name: string;
  readonly command: string;
  readonly timeoutMs: number;
  readonly services?: readonly ServiceDefinition[];
}

export interface CheckRequest
  extends CheckoutRequest, Pick<CommandOptions, 'command' | 'env' | 'isBackground'> {
  /** A path or glob of the command's test reports. Default: the usual places. */
  readonly report?: string;
  /** Most of its tests are meant to fail, and no one will read why. */
  readonly expectsFailures?: boolean;
  /** Only the tests of these files are wanted. A runner that cannot be told so runs them all. */
  readonly testFiles?: readonly string[] | null;
  readonly needs?: readonly Need[];
  /** They run beside the command. */
  readonly services?: readonly ServiceDefinition[];
}

export type HooksRequest = CheckoutRequest & HookCall;

export interface CheckResult extends CommandResult {
  /** The rest of the result is then setup's, and the command never ran. */
  readonly setupFailed: boolean;
  /** A commit on top of the checkpoint, when the command changed tracked files. */
  readonly changed: Snapshot | null;
  readonly report?: TestReport | null;
  /** Whether the result may depend on where other branches stand. */
  readonly hasReadBranches?: boolean;
}

interface Options {
  readonly store: Store;
  /** Belongs to this instance alone. */
  readonly directory: string;
  readonly maxNewFileBytes: number;
  /** For a server, which reads a large one elsewhere. */
  readonly readReport?: typeof readReport;
}

const NOT_RUN = { outcome: 'error', exitCode: null, durationMs: 0, droppedBytes: 0 } as const;

/** The checkouts in which one project's checks and hooks run. Calls at the same time get separate ones. */
export class CheckCheckouts {
  private readonly pool: SlotPool;
  private readonly layers: Layers;
  private readonly spare: SpareCopy;
  private readonly setups: Setups;
  private readonly machinePorts = new Mutex();

  constructor(private readonly options: Options) {
    const directory = resolve(options.directory);
    this.pool = new SlotPool(directory, recordedKey);
    this.layers = new Layers(join(directory, 'layers'));
    this.spare = new SpareCopy(join(directory, 'spare'));
    this.setups = new Setups(options.store, this.spare);
  }

  /** Runs a command in the project's folder of a checkout of the checkpoint. */
  run(request: CheckRequest): Promise<CheckResult> {
    const { checkpoint } = request;
    return this.inSlot(checkpoint.tree, request, async (slot, controls) => {
      const unmet = await this.runNeeds(slot, request, controls);
      if (unmet) return { ...unmet, hasReadBranches: await slot.hasReadBranches() };
      const result = await this.runReporting(slot, request, controls);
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
        hasReadBranches: await slot.hasReadBranches(),
      };
    }).catch(resultOfFailedSetup);
  }

  /** Runs the command with a folder's files laid over the checkout. Nothing that it prints or writes is kept. */
  runHeldOut(request: CheckRequest, folder: string): Promise<HeldOutRun> {
    const quiet = { ...request, controls: { ...request.controls, onOutput: () => undefined } };
    return this.inSlot(request.checkpoint.tree, quiet, async (slot, controls) => {
      try {
        const laid = await layHeldOut(folder, slot.projectDirectory);
        const {
          outcome,
          exitCode,
          report = null,
        } = (await this.runNeeds(slot, quiet, controls)) ?? (await this.runReporting(slot, quiet, controls));
        const tracked = new Set(slot.files);
        const replacesFiles = laid.some((path) => tracked.has(posix.join(slot.subdirectory, path)));
        return { outcome, exitCode, report, replacesFiles };
      } finally {
        await slot.refill();
      }
    });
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
      const result = await this.alone(controls, () => runHooksIn(slot.root, request, controls));
      const installed = hooks.local.map((file) => file.path);
      const edited = result.outcome === 'exited' ? await slot.stagedTree(maxNewFileBytes, installed) : judged;
      const tree =
        edited === judged ? checkpoint.tree : await editTree(store, edited, { remove: base, add: session });
      return {
        ...result,
        setupFailed: false,
        changed: await this.commit(checkpoint, tree, 'Edits by a hook'),
        hasReadBranches: await slot.hasReadBranches(),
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

  /** Runs `copy` and `setup` for the workspace at `root`. What they leave in HOME goes to `homes`. */
  async prepareWorkspace(root: string, homes: string, request: CheckoutRequest): Promise<CheckResult> {
    const startedAt = performance.now();
    const result = await this.preparing(request.checkpoint.tree, request, (setup) =>
      this.setups.prepareWorkspace(root, homes, setup),
    ).then(
      (): CommandResult => ({ ...NOT_RUN, outcome: 'exited', exitCode: 0, error: null }),
      (error: unknown) => {
        if (error instanceof SetupFailure) return error.result;
        throw error;
      },
    );
    return { ...result, durationMs: performance.now() - startedAt, setupFailed: false, changed: null };
  }

  async idleBytes(): Promise<number> {
    return (await this.pool.idleBytes()) + (await this.layers.idleBytes()) + (await this.spare.bytes());
  }

  /** Removes the checkouts and layers that are not in use. The next check runs setup again. */
  async discardIdle(): Promise<void> {
    await Promise.all([this.pool.discardIdle(), this.layers.discardIdle(), this.spare.discard()]);
  }

  private async runReporting(
    slot: Slot,
    { command, env, isBackground, expectsFailures, report: pattern, testFiles, services = [] }: CheckRequest,
    controls: RunControls,
  ): Promise<CommandResult & { report: TestReport | null }> {
    const reports = new ReportCollector(slot, controls, pattern, this.options.readReport ?? readReport);
    const manner = { expectsFailures, hasServices: services.length > 0 };
    const options = {
      ...(await reports.start({ ...env, ...wantingOnly(testFiles) }, manner)),
      command,
      isBackground,
      cwd: slot.projectDirectory,
    };
    const run = async (): Promise<CommandResult> => runCommand(await withServices(options, services));
    const result = await this.alone(controls, run).finally(() => reports.stopListening());
    return {
      ...result,
      report: result.outcome === 'exited' ? await reports.collect(result.droppedBytes) : null,
    };
  }

  private inSlot<T>(
    tree: string,
    request: CheckoutRequest,
    work: (slot: Slot, controls: RunControls) => Promise<T>,
  ): Promise<T> {
    return this.preparing(tree, request, async (setup) => {
      const recipe = await this.setups.recipe(setup, 'check');
      return this.pool.borrow(keyOf(recipe.layer), async (directory) => {
        const slot = new Slot(this.options.store, directory, setup);
        await slot.fill(recipe.layer);
        const setupHomes = await this.setups.finish(slot, recipe, setup);
        const sandbox = setup.controls.sandbox?.with({ checkout: slot.root, setupHomes });
        return work(slot, { ...setup.controls, sandbox });
      });
    });
  }

  private async preparing<T>(
    tree: string,
    request: CheckoutRequest,
    work: (setup: SetupRequest) => Promise<T>,
  ): Promise<T> {
    const { controls } = request;
    const askedAt = request.askedAt?.getTime() ?? Date.now();
    const files = await this.options.store.listFiles(tree);
    try {
      return await this.layers.using((obtain) => work({ ...request, tree, files, askedAt, obtain }));
    } catch (error) {
      if (controls.signal?.aborted && error === controls.signal.reason)
        throw new SetupFailure({ ...NOT_RUN, outcome: 'cancelled', error: null });
      if (error instanceof SetupFailure) for (const piece of error.output) controls.onOutput(...piece);
      throw error;
    }
  }

  /** Where ports are the machine's, one check could answer for another, so they take turns. */
  private alone<T>({ sandbox }: RunControls, work: () => Promise<T>): Promise<T> {
    return sandbox && !sandbox.hasOwnLoopback ? this.machinePorts.runExclusive(work) : work();
  }

  /** The failure of the first that fails. What they print would bury the check's output, so it is shown only then. */
  private async runNeeds(
    slot: Slot,
    { needs = [] }: CheckRequest,
    controls: RunControls,
  ): Promise<CheckResult | null> {
    for (const { name, command, timeoutMs, services = [] } of needs) {
      const output: Parameters<RunControls['onOutput']>[] = [];
      const onOutput: RunControls['onOutput'] = (...piece) => output.push(piece);
      const options = await withServices(
        { ...controls, onOutput, command, timeoutMs, cwd: slot.projectDirectory },
        services,
      );
      const result = await this.alone(controls, () => runCommand(options));
      if (succeeded(result)) continue;
      for (const piece of output) controls.onOutput(...piece);
      const error = `It needs ${name}, which did not pass. ${result.error ?? ''}`.trim();
      return {
        ...result,
        error: result.outcome === 'cancelled' ? null : error,
        setupFailed: false,
        changed: null,
      };
    }
    return null;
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
