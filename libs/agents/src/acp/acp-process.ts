import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable';
import { plainText, type PresetName, truncate } from '@countersign/core';
import {
  commandEnvironment,
  expandHome,
  type Sandbox,
  spawnSupervised,
  type SupervisedProcess,
} from '@countersign/workspace';
import type { TurnHost } from '../agent';
import { type AgentProgram, surroundingsOf } from '../surroundings/agent-surroundings';
import { type Protections, protectionsOf } from './protections';

const STDERR_KEPT = 4000;
const STRAY_LINES_LOGGED = 20;
const APPROVAL_FLAG = /^(--approval-mode(=|$)|--yolo$|-y$)/;

export interface ProcessOptions extends AgentProgram {
  preset: PresetName | null;
  log: (message: string) => void;
}

/** A running agent, whose standard input and output carry JSON-RPC. */
export class AcpProcess {
  /** Resolves once nothing of it is left, with a sentence on how it ended. */
  readonly ended: Promise<string>;
  private stderr = '';
  private strayLines = 0;

  private constructor(
    private readonly child: SupervisedProcess,
    readonly protections: Protections,
    readonly sandbox: Sandbox | undefined,
    private readonly log: ProcessOptions['log'],
    removeFiles: () => Promise<void>,
  ) {
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    this.ended = child.exited.then(async ({ exitCode, signal }) => {
      await Promise.allSettled([
        removeFiles(),
        finished(child.stderr, { signal: AbortSignal.timeout(1000) }),
      ]);
      return exitCode === null ? `was ended by ${signal ?? 'a signal'}` : `exited with ${exitCode}`;
    });
  }

  static async start(
    options: ProcessOptions,
    directory: string,
    host: Pick<TurnHost, 'sandbox'>,
    mcpUrl: string,
  ): Promise<AcpProcess> {
    const temporary = await mkdtemp(path.join(tmpdir(), 'countersign-agent-'));
    const removeFiles = (): Promise<void> => rm(temporary, { recursive: true, force: true });
    try {
      const { sandbox, env } = await surroundingsOf(options, host, mcpUrl);
      const seenDirectory = sandbox?.inside(directory) ?? directory;
      const home = (sandbox?.backend && sandbox.policy.keptHome) ?? env['HOME'] ?? expandHome('~/');
      const protections = await protectionsOf(options.preset, {
        directory,
        seenDirectory,
        temporary,
        home,
        env,
      });
      const { approvalMode, finishRecord } = protections;
      const own = { ...env, ...protections.env, ...finishRecord?.env };
      const setsMode = approvalMode && !options.command.some((word) => APPROVAL_FLAG.test(word));
      const child = await spawnSupervised({
        argv: [
          ...options.command,
          ...(setsMode ? ['--approval-mode', approvalMode] : []),
          ...(finishRecord?.args ?? []),
        ],
        cwd: directory,
        env: sandbox?.environment(own) ?? commandEnvironment(own, options.hiddenVariables),
        stdin: 'pipe',
        sandbox: sandbox?.with({ writable: [temporary] }),
      });
      return new AcpProcess(child, protections, sandbox, options.log, removeFiles);
    } catch (error) {
      await removeFiles();
      throw error;
    }
  }

  /** The end of its standard error, and what the sandbox has refused it. */
  get complaints(): string {
    return [plainText(this.stderr.toWellFormed()), ...this.child.notices()].join('\n').trim();
  }

  /** The SDK's own reader answers a banner with a parse error, which some agents do not survive. */
  stream(): Stream {
    return {
      readable: ReadableStream.from(this.messages()),
      writable: new WritableStream({
        write: (message) => void this.child.stdin?.write(`${JSON.stringify(message)}\n`),
      }),
    };
  }

  async stop(): Promise<void> {
    this.child.stdin?.end();
    await this.child.stop();
    await this.ended;
  }

  private async *messages(): AsyncGenerator<AnyMessage> {
    for await (const line of linesOf(this.child.stdout)) {
      const message = parseMessage(line);
      if (message) yield message;
      else if (line.trim() !== '' && this.strayLines++ < STRAY_LINES_LOGGED)
        this.log(`Skipped a line that is not ACP: ${truncate(line, 500)}`);
    }
  }
}

/** Node's readline also splits at U+2028, which JSON allows inside a string. */
async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const [first = '', ...others] = String(chunk).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  yield rest;
}

function parseMessage(line: string): AnyMessage | null {
  try {
    // A banner or a terminal's escape code with no newline of its own runs into the first message.
    const value: unknown = JSON.parse(line.slice(Math.max(0, line.indexOf('{"'))));
    // The SDK validates the rest.
    return typeof value === 'object' && value !== null && 'jsonrpc' in value ? (value as AnyMessage) : null;
  } catch {
    return null;
  }
}
