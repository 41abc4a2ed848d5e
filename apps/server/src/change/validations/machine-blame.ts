import type { ValidationKind } from '@countersign/core';
import {
  type CheckoutRequest,
  type CheckResult,
  setupKey,
  type Store,
  succeeded,
} from '@countersign/workspace';

const SETUP_FAILS_ON_BASE = 'It also fails without this change, which leaves the dependencies as they were.';

interface Circumstances {
  kind: ValidationKind;
  /** Set when it ran with another toolchain than the project's. */
  lack: string | null;
  request: CheckoutRequest;
  store: Store;
  runAgain: (request: CheckoutRequest) => Promise<CheckResult>;
  runSetup: (request: CheckoutRequest) => Promise<CheckResult>;
}

/** Asks the base about a failure whose cause may lie outside the change, and marks it if the base fails too. */
export async function blameMachine<Result extends CheckResult>(
  result: Result,
  { kind, lack, request, store, runAgain, runSetup }: Circumstances,
): Promise<Result> {
  const isDoubtful = result.outcome === 'exited' && !succeeded(result) && !result.machineFault;
  if (!isDoubtful || (lack === null && !result.setupFailed)) return result;
  const saying = (sentence: string | null, isMachine: boolean): Result => ({
    ...result,
    error: [result.error, sentence].filter(Boolean).join(' '),
    ...(isMachine && { machineFault: { missingProgram: null } }),
  });
  if (kind !== 'CHECK' && kind !== 'HOOKS') return saying(lack, kind === 'SETUP');

  const { baseCommit: commit, checkpoint, preparation, controls } = request;
  const tree = await store.treeOf(commit);
  const onBase = {
    ...request,
    checkpoint: { commit, tree },
    controls: { ...controls, onOutput: () => undefined },
  };
  if (!result.setupFailed) return saying(lack, kind === 'CHECK' && !succeeded(await runAgain(onBase)));
  // A change to the manifests may be an attempt to mend setup, and its author should hear how that went.
  const isSame =
    (await setupKey(store, tree, preparation)) === (await setupKey(store, checkpoint.tree, preparation));
  const failsOnBase = (isSame || lack !== null) && (await runSetup(onBase)).setupFailed;
  return saying(lack ?? (failsOnBase ? SETUP_FAILS_ON_BASE : null), failsOnBase);
}
