import { type Fixture, LLMock } from '@copilotkit/aimock';
import { parseSettings, Redactor } from '@countersign/core';
import type { TurnHost, TurnRequest } from '../../agent';
import { Model } from '../../models/model';
import type { ToolOutcome } from '../../tool-call';
import { runLoop } from '../run-loop';

export const KEY = 'mock-key-7Qm2xW9pL4vZ';

export function calls(name: string, input: object) {
  return { toolCalls: [{ name, arguments: JSON.stringify(input) }] };
}

/** The loop, a real provider package and a mock server, with a host that keeps all in memory. */
export class Rig {
  readonly server = new LLMock({ host: '127.0.0.1', port: 0 });
  readonly requests = [];
  readonly events = [];
  readonly spent = [];
  readonly toolCalls = [];
  readonly steering: string[] = [];
  state: unknown = null;
  mayGoOn = true;
  tool: (input) => ToolOutcome = () => ({ outcome: 'succeeded', output: 'the content' });

  constructor(
    public provider: string,
    private readonly more: object = {},
  ) {}

  queue(response, delivery: Partial<Fixture> = {}): this {
    let given = false;
    this.server.addFixture({
      ...delivery,
      match: { predicate: () => !given },
      response: (request) => {
        given = true;
        this.requests.push(request);
        return typeof response === 'string' ? { content: response } : response;
      },
    });
    return this;
  }

  model(env: NodeJS.ProcessEnv = { KEY }): Model {
    const baseUrl = `${this.server.url}/${this.provider === 'google' ? 'v1beta' : 'v1'}`;
    const main = { provider: this.provider, model: 'small', baseUrl, apiKeyEnv: 'KEY', ...this.more };
    return new Model('main', parseSettings(JSON.stringify({ models: { main } })).models.main, env);
  }

  turn(changes: Partial<TurnRequest> = {}, model = this.model()) {
    const texts = {
      turnId: 'first',
      instructions: 'Be brief.',
      context: '',
      prompt: 'Read it.',
      history: [],
    };
    const request = { ...texts, state: this.state, replySchema: null, signal: new AbortController().signal };
    return runLoop(model, { ...request, ...changes } as TurnRequest, this.host());
  }

  text(type: string): string {
    return this.events.flatMap((event) => (event.type === type ? event.text : [])).join('');
  }

  private host() {
    const inputSchema = { type: 'object', properties: { path: { type: 'string' } } };
    return {
      redactor: new Redactor([KEY]),
      emit: (event) => this.events.push(event),
      saveState: (state) => Promise.resolve((this.state = JSON.parse(JSON.stringify(state)))),
      spend: (usage) => Promise.resolve(this.spent.push(usage)),
      mayGoOn: () => Promise.resolve(this.mayGoOn),
      takeSteering: () => Promise.resolve(this.steering.splice(0)),
      listTools: () => Promise.resolve([{ name: 'read_file', description: 'Reads.', inputSchema }]),
      callTool: (id, name, input) => {
        this.toolCalls.push({ id, name, input });
        return Promise.resolve(this.tool(input));
      },
    } as unknown as TurnHost;
  }
}
