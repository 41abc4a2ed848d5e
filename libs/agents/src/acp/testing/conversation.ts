import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Redactor } from '@countersign/core';
import { isRunning } from '@countersign/test-programs';
import { AcpAgent, type AcpAgentOptions } from '../acp-agent';
import { Parking } from '../parking';

export const SECRET = 'a-very-secret-value';

/** A conversation with the fake agent, and a host that keeps all it is given. */
export class Conversation {
  private readonly root = mkdtempSync(path.join(tmpdir(), 'countersign-acp-'));
  readonly directory = path.join(this.root, 'workspace');
  readonly parking = new Parking();
  readonly abort = new AbortController();
  readonly events = [];
  readonly spent = [];
  readonly logged = [];
  readonly checkpoints = [];
  /** By key, as the permission service keeps them. */
  readonly questions = new Map();
  policy = 'allow';
  steering = [];
  paused = false;
  onEvent = (): void => undefined;
  private state = null;
  private readonly history = [];
  private last;

  constructor(private readonly options: Partial<AcpAgentOptions> = {}) {
    mkdirSync(this.directory);
  }

  prompt(prompt: string, more = {}) {
    this.last = { turnId: `turn-${this.history.length}`, prompt, access: 'write', ...more };
    return this.take(false);
  }

  resume() {
    return this.take(true);
  }

  answer(decision: 'allow' | 'deny'): void {
    [...this.questions.values()].at(-1).decision = decision;
  }

  /** What the agent was sent. */
  received(method: string) {
    return this.record().flatMap((entry) => (entry.method === method ? [entry.params] : []));
  }

  pids(): number[] {
    return [...new Set(this.record().map(({ pid }) => pid)), ...this.received('daemon')];
  }

  running(): number[] {
    return this.pids().filter(isRunning);
  }

  async end(): Promise<void> {
    await this.parking.releaseAll();
    rmSync(this.root, { recursive: true });
  }

  private record() {
    const file = path.join(this.root, 'record');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line));
  }

  offers() {
    return this.agent().offers(this.directory, this.host());
  }

  private agent() {
    const options = {
      name: 'fake',
      command: [process.execPath, path.join(__dirname, 'fake-agent.mjs')],
      preset: null,
      tuning: { model: null, effort: null },
      writable: [],
      hiddenVariables: Object.keys(process.env),
      silenceMs: 50_000,
      timeoutMs: 50_000,
      log: (line) => this.logged.push(line),
      ...this.options,
      env: { HOME: this.root, FAKE_RECORD: path.join(this.root, 'record'), ...this.options.env },
    };
    return new AcpAgent(options, this.parking);
  }

  private async take(resumed: boolean) {
    const { directory, history, state } = this;
    const turn = {
      instructions: 'Be brief.',
      context: '',
      earlier: [],
      attachments: [],
      replySchema: null,
      signal: this.abort.signal,
    };
    const outcome = await this.agent().takeTurn(
      { ...turn, directory, history, state, resumed, ...this.last },
      this.host(),
    );
    if (outcome.outcome === 'replied') history.push({ prompt: this.last.prompt, reply: outcome.reply });
    return outcome;
  }

  private host() {
    return {
      redactor: new Redactor([SECRET]),
      emit: (event) => {
        this.events.push(event);
        this.onEvent();
      },
      saveState: async (state) => (this.state = JSON.parse(JSON.stringify(state))),
      spend: async (usage) => this.spent.push(usage),
      mayGoOn: async () => !this.paused,
      takeSteering: async () => this.steering.splice(0),
      checkpoint: async (description) => this.checkpoints.push([description, readdirSync(this.directory)]),
      mcpServer: async () => ({ url: 'http://127.0.0.1/mcp', token: 'token' }),
      sandbox: async () => undefined,
      permit: async (key, request) => {
        if (!this.questions.has(key)) this.questions.set(key, { request, decision: this.policy });
        return this.questions.get(key).decision;
      },
    };
  }
}
