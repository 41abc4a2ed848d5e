import { type ChatCompletionRequest, type Fixture, type FixtureResponse, LLMock } from '@copilotkit/aimock';

export type WireFormat = 'anthropic' | 'openai' | 'google' | 'openai-compatible';

/** Text, or any response of aimock's. */
export type MockReply = string | FixtureResponse;

type Delivery = Omit<Fixture, 'match' | 'response'>;

export function toolCall(name: string, input: object): FixtureResponse {
  return { toolCalls: [{ name, arguments: JSON.stringify(input) }] };
}

export function httpError(status: number, message: string, retryAfter?: number): FixtureResponse {
  return { status, error: { message }, retryAfter };
}

/** A model server on loopback. Each model name has its own replies, so that tests can share one. */
export class MockModel {
  /** Give it to the server: the real providers' packages need a key. */
  readonly env = { MOCK_MODEL_KEY: 'mock-key-7Qm2xW9pL4vZ' };
  readonly server = new LLMock({ host: '127.0.0.1', port: 0 });
  private readonly received: ChatCompletionRequest[] = [];

  /** An entry for `models` in config.yml. */
  settings(model: string, provider: WireFormat = 'openai-compatible'): Record<string, string> {
    const baseUrl = `${this.server.url}/${provider === 'google' ? 'v1beta' : 'v1'}`;
    return { provider, model, baseUrl, apiKeyEnv: 'MOCK_MODEL_KEY' };
  }

  /** Gives each reply once, in order, after those that were queued before. */
  queue(model: string, replies: MockReply[], delivery: Delivery = {}): void {
    for (const reply of replies) {
      let given = false;
      const respond = (): MockReply => {
        given = true;
        return reply;
      };
      this.add(model, () => !given, respond, delivery);
    }
  }

  /** Answers every request that no queued reply does. */
  always(model: string, respond: (request: ChatCompletionRequest) => MockReply | Promise<MockReply>): void {
    this.add(model, () => true, respond, {});
  }

  /** What the model was sent, in one shape whatever the wire format. */
  requests(model: string): ChatCompletionRequest[] {
    return this.received.filter((request) => request.model === model);
  }

  stop(): Promise<void> {
    return this.server.stop();
  }

  private add(
    model: string,
    applies: () => boolean,
    respond: Parameters<MockModel['always']>[1],
    delivery: Delivery,
  ): void {
    this.server.addFixture({
      ...delivery,
      match: { predicate: (request) => request.model === model && applies() },
      response: async (request) => {
        this.received.push(request);
        const reply = await respond(request);
        return typeof reply === 'string' ? { content: reply } : reply;
      },
    });
  }
}

export async function startMockModel(): Promise<MockModel> {
  const model = new MockModel();
  await model.server.start();
  return model;
}
