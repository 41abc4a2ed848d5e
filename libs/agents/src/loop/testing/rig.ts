import { parseSettings, Redactor } from '@countersign/core';
import { type Answer, StrictProvider } from '@countersign/strict-provider';
import type { TurnHost, TurnRequest } from '../../agent';
import { Model } from '../../models/model';
import type { ToolOutcome } from '../../tool-call';
import { runLoop } from '../run-loop';

export const KEY = 'mock-key-7Qm2xW9pL4vZ';
export const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'];

export function calls(name: string, ...inputs: object[]) {
  return { calls: inputs.map((input) => ({ name, input })) };
}

/** The loop, a real provider package and a strict server, with a host that keeps all in memory. */
export class Rig {
  readonly events = [];
  readonly spent = [];
  readonly toolCalls = [];
  readonly shortened = [];
  readonly steering: string[] = [];
  readonly env: NodeJS.ProcessEnv = { MOCK_MODEL_KEY: KEY };
  state: unknown = null;
  mayGoOn = true;
  tool: (input, id: string) => ToolOutcome = () => ({ outcome: 'succeeded', output: 'the content' });

  private constructor(
    readonly server: StrictProvider,
    public provider: string,
    private readonly more: object,
  ) {}

  static async start(provider: string, settings = {}): Promise<Rig> {
    return new Rig(await StrictProvider.start(), provider, settings);
  }

  queue(...answers: Answer[]): this {
    this.server.queue.push(...answers);
    return this;
  }

  /** The prompt of a request that the server took. */
  sent(index: number): string {
    return this.server.requests.at(index).parts.join('\n');
  }

  model(env = this.env): Model {
    const main = { ...this.server.settings(this.provider), ...this.more };
    return new Model('main', parseSettings(JSON.stringify({ models: { main } })).models.main, env);
  }

  /** Each call is a new process, which has only the saved state. */
  turn(changes: Partial<TurnRequest> = {}) {
    const texts = { turnId: 'first', instructions: 'Be brief.', context: '', prompt: 'Read it.' };
    const rest = { history: [], earlier: [], attachments: [], replySchema: null };
    const request = {
      ...texts,
      ...rest,
      state: JSON.parse(JSON.stringify(this.state)),
      signal: new AbortController().signal,
    };
    return runLoop(this.model(), { ...request, ...changes } as TurnRequest, this.host());
  }

  text(type: string): string {
    return this.events.flatMap((event) => (event.type === type ? event.text : [])).join('');
  }

  private host() {
    const inputSchema = { type: 'object', properties: { path: { type: 'string' } } };
    return {
      redactor: new Redactor([KEY]),
      emit: (event) => this.events.push(event),
      saveState: async (state) => (this.state = JSON.parse(JSON.stringify(state))),
      spend: async (usage) => this.spent.push(usage),
      mayGoOn: async () => this.mayGoOn,
      takeSteering: async () => this.steering.splice(0),
      noteShortened: async (name, input) => this.shortened.push({ name, input }),
      listTools: async () => [{ name: 'read_file', description: 'Reads.', inputSchema }],
      callTool: async (id, name, input) => {
        this.toolCalls.push({ id, name, input });
        return this.tool(input, id);
      },
    } as unknown as TurnHost;
  }
}
