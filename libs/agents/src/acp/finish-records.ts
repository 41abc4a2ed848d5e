import { execFile } from 'node:child_process';
import { constants, existsSync } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Progress } from './progress';

const TAIL_BYTES = 4_000_000;
const READ_WITHIN_MS = 15_000;
const POLL_MS = 100;
const LOGS_KEPT = 20;

/**
 * Some agents say `end_turn` over ACP however their model ended. Each writes the model's finish reason
 * somewhere else, or can be made to.
 */
export interface FinishRecord {
  /** What makes the agent write it. */
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** The reason of the session's last model call since this was last asked. */
  take(sessionId: string, progress: Pick<Progress, 'lastCall'>): Promise<string | undefined>;
  /** Keeps the record small during a long prompt. */
  tidy?(): Promise<void>;
}

const geminiCallSchema = z.object({
  attributes: z.object({
    'event.name': z.literal('gemini_cli.api_response'),
    'event.timestamp': z.string(),
    role: z.literal('main'),
    input_token_count: z.number(),
    output_token_count: z.number(),
    /** One for each piece of the stream. A piece that has none counts as "stop". */
    finish_reasons: z.array(z.string()),
  }),
});

/** Its telemetry. `--record-responses` would be simpler, but it switches off the controls of an account's administrator. */
export function geminiRecord(folder: string): FinishRecord {
  const file = path.join(folder, 'telemetry.json');
  let takenUpTo = '';
  const lastCall = async (): Promise<z.infer<typeof geminiCallSchema>['attributes'] | undefined> =>
    (await tailOf(file))
      .split(/^(?=\{$)/m)
      .filter((record) => record.includes('gemini_cli.api_response'))
      .flatMap((record) => parsed(record, geminiCallSchema)?.attributes ?? [])
      .findLast((call) => call['event.timestamp'] > takenUpTo);
  return {
    env: {
      GEMINI_TELEMETRY_ENABLED: 'true',
      GEMINI_TELEMETRY_TARGET: 'local',
      GEMINI_TELEMETRY_OUTFILE: file,
      GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
    },
    async take(_, { lastCall: counted }) {
      // After a tool's result it lets a stream close early, and then sends no count.
      if (counted?.isFollowedByText) return 'error';
      // It writes once a second. The count tells the last call's record from an earlier one's.
      const tokens = counted?.tokens;
      const deadline = Date.now() + READ_WITHIN_MS;
      while (existsSync(file) && Date.now() < deadline) {
        const call = await lastCall();
        if (call && (tokens === undefined || tokens === call.input_token_count + call.output_token_count)) {
          takenUpTo = call['event.timestamp'];
          return call.finish_reasons.findLast((reason) => reason !== 'stop');
        }
        await sleep(POLL_MS);
      }
      return undefined;
    },
  };
}

const qwenCallSchema = z.object({
  context: z.object({ promptId: z.string() }),
  response: z.object({ choices: z.array(z.object({ finish_reason: z.string() })) }).nullable(),
});

/** Its log of calls, which has a file for each, in OpenAI's form whatever the provider. */
export function qwenRecord(folder: string): FinishRecord {
  const newestFirst = async (): Promise<string[]> =>
    (await readdir(folder, { withFileTypes: true }))
      .filter((entry) => entry.isFile() && entry.name.startsWith('openai-'))
      .map(({ name }) => path.join(folder, name))
      .sort()
      .reverse();
  const remove = async (files: string[]): Promise<void> => {
    await Promise.all(files.map((file) => rm(file, { force: true })));
  };
  return {
    args: ['--openai-logging', '--openai-logging-dir', folder],
    async take(sessionId) {
      const files = await newestFirst();
      try {
        for (const file of files) {
          const text = await tailOf(file);
          // The request comes first, and may be too long to read.
          const call = parsed(`{${text.slice(text.lastIndexOf('\n  "response":'))}`, qwenCallSchema);
          if (call?.context.promptId.startsWith(`${sessionId}########`))
            return call.response?.choices[0]?.finish_reason;
        }
        return undefined;
      } finally {
        await remove(files);
      }
    },
    tidy: async () => remove((await newestFirst()).slice(LOGS_KEPT)),
  };
}

const LAST_FINISH = `
  const [file, session] = process.argv.slice(1);
  const database = new (require('node:sqlite').DatabaseSync)(file, { readOnly: true, timeout: 2000 });
  const last = "SELECT data ->> 'finish' AS finish FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC";
  process.stdout.write(database.prepare(last).get(session)?.finish ?? '');`;

/** The database of its sessions. The agent can write it, so a process with a time limit reads it, and not the server. */
export function opencodeRecord(dataFolder: string): FinishRecord {
  const file = path.join(dataFolder, 'opencode/opencode.db');
  return {
    async take(sessionId) {
      const options = { env: {}, timeout: READ_WITHIN_MS, killSignal: 'SIGKILL' } as const;
      const reading = promisify(execFile)(
        process.execPath,
        ['-e', LAST_FINISH, '--', file, sessionId],
        options,
      );
      return (await reading.catch(() => null))?.stdout;
    },
  };
}

/** Empty for anything but a plain file: the agent can write to the folder, and could leave a link or a pipe there. */
async function tailOf(file: string): Promise<string> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(file, flags).catch(() => null);
  try {
    const stats = await handle?.stat();
    if (!handle || !stats?.isFile()) return '';
    const buffer = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
    const { bytesRead } = await handle.read({ buffer, position: stats.size - buffer.length });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await handle?.close();
  }
}

/** Undefined also for a record that is still being written. */
function parsed<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
