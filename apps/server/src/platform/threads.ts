import { once } from 'node:events';
import path from 'node:path';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { CountersignError, type ErrorCode, Redactor } from '@countersign/core';
import { Store } from '@countersign/workspace';
import { Semaphore } from 'async-mutex';

/** Starting a thread costs more than the work on so many bytes holds the main one for. */
const QUICK_BYTES = 500_000;
/** YAML takes far longer for its size than a scan does. */
export const YAML_WEIGHT = 20;

const running = new Semaphore(2);

type Task = (...args: never[]) => unknown;

/** Only data can be sent to a thread, so these two are made again there. */
type Argument = { store: string } | { secrets: readonly string[] } | { value: unknown };

interface Call {
  task: string;
  args: Argument[];
}

type Answer = { value: unknown } | { code: ErrorCode; message: string };

/**
 * Calls a task that thread.ts lists. One over a large input gets a thread of its own, so that the server goes on
 * answering, and its memory goes back when it ends.
 */
export async function runAside<Args extends unknown[], Result>(
  bytes: number,
  task: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  if (bytes <= QUICK_BYTES) return await task(...args);
  const answer = await running.runExclusive(() => inThread({ task: task.name, args: args.map(pack) }));
  if ('code' in answer) throw new CountersignError(answer.code, answer.message);
  return answer.value as Awaited<Result>;
}

async function inThread(call: Call): Promise<Answer> {
  // The build puts it beside the server's bundle.
  const thread = new Worker(path.join(import.meta.dirname, 'thread.mjs'), { workerData: call });
  try {
    const [answer] = (await once(thread, 'message')) as [Answer];
    return answer;
  } finally {
    await thread.terminate();
  }
}

/** The thread's side of `runAside`. */
export async function answerCall(tasks: readonly Task[]): Promise<void> {
  const call = workerData as Call;
  const task = tasks.find(({ name }) => name === call.task);
  if (!task) throw new Error(`thread.ts does not list ${call.task}.`);
  try {
    const args = (await Promise.all(call.args.map(unpack))) as never[];
    parentPort?.postMessage({ value: await task(...args) } satisfies Answer);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    parentPort?.postMessage({ code: error.code, message: error.message } satisfies Answer);
  }
}

function pack(value: unknown): Argument {
  if (value instanceof Store) return { store: value.directory };
  return value instanceof Redactor ? { secrets: value.knownSecrets } : { value };
}

async function unpack(argument: Argument): Promise<unknown> {
  if ('store' in argument) return Store.open(argument.store);
  return 'secrets' in argument ? new Redactor(argument.secrets) : argument.value;
}
