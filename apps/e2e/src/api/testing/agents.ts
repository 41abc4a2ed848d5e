import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { mutate } from './sessions';

export async function projectToken(countersign, projectId) {
  const input = { projectId, name: 'Terminal agent' };
  return (await mutate(countersign, 'createAgentToken', 'CreateAgentTokenInput', input, 'token')).token;
}

/** Talks to a server with a token that is not the operator's. */
export class TokenHolder {
  constructor(
    private readonly countersign,
    readonly token: string,
  ) {}

  fetch(route, body?) {
    return fetch(new URL(route, this.countersign.url), {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
  }

  /** `OK`, or the code of the first error. */
  async outcomeOf(query, variables = {}) {
    const { errors } = await (await this.fetch('/graphql', { query, variables })).json();
    return errors?.[0].extensions.code ?? 'OK';
  }

  toolNames() {
    return this.connected(async (client) => (await client.listTools()).tools.map(({ name }) => name).sort());
  }

  /** The tool's result. Its error is thrown. */
  call(name, input = {}) {
    return this.connected(async (client) => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(content[0].text);
      return content[0].type === 'image'
        ? Buffer.from(content[0].data, 'base64')
        : JSON.parse(content[0].text);
    });
  }

  private async connected(work) {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    const requestInit = { headers: { authorization: `Bearer ${this.token}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', this.countersign.url), { requestInit }),
    );
    return work(client).finally(() => client.close());
  }
}
