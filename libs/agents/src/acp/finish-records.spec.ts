import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { geminiRecord, opencodeRecord, qwenRecord } from './finish-records';

let folder: string;
beforeEach(() => (folder = mkdtempSync(path.join(tmpdir(), 'countersign-records-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const pretty = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const counted = (tokens: number, isFollowedByText = false) => ({ lastCall: { tokens, isFollowedByText } });

it("waits for the record of Gemini CLI's last call, and takes no other call's for it", async () => {
  const record = geminiRecord(folder);
  const call = (tokens: number, role: string, reason: string) =>
    appendFileSync(
      record.env.GEMINI_TELEMETRY_OUTFILE,
      pretty({
        attributes: {
          ...{ 'event.name': 'gemini_cli.api_response', 'event.timestamp': `T${tokens}`, role },
          ...{ input_token_count: tokens, output_token_count: 0, finish_reasons: ['stop', reason] },
        },
      }),
    );
  call(1, 'main', 'stop');
  const taking = record.take('session', counted(2));
  setImmediate(() => [call(2, 'main', 'length'), call(3, 'utility_router', 'stop')]);
  expect(await taking).toBe('length');
  expect(await record.take('session', counted(2, true))).toBe('error');
});

it("reads the session's own last call from Qwen Code's log, and empties that", async () => {
  const call = (name: string, promptId: string, finish_reason: string) =>
    writeFileSync(
      path.join(folder, `openai-${name}.json`),
      pretty({ request: { response: 1 }, response: { choices: [{ finish_reason }] }, context: { promptId } }),
    );
  call('1', 'session########1', 'stop');
  call('2', 'session########1', 'content_filter');
  call('3', 'session#helper#1', 'stop');
  expect(await qwenRecord(folder).take('session', counted(0))).toBe('content_filter');
  expect(readdirSync(folder)).toEqual([]);
});

it("reads the session's last message from opencode's database", async () => {
  const record = opencodeRecord(folder);
  expect(await record.take('a', counted(0))).toBeUndefined();
  mkdirSync(path.join(folder, 'opencode'));
  const sql = `CREATE TABLE message (id, session_id, time_created, data);
    INSERT INTO message VALUES (1, 'a', 1, '{"finish":"stop"}'), (2, 'a', 2, '{"finish":"length"}'), (3, 'b', 3, '{}')`;
  const write = 'new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(process.argv[2])';
  execFileSync(process.execPath, ['-e', write, path.join(folder, 'opencode/opencode.db'), sql]);
  expect(await record.take('a', counted(0))).toBe('length');
});
