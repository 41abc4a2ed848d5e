import { Session } from '../../api/testing/sessions';
import { type Countersign, createRepository, eventually } from '../../harness';

const FILES = {
  'countersign.yml': "checks:\n  test: node --test\nprotected: ['deploy/**']\n",
  'total.js': 'exports.total=(prices)=>prices.reduce((sum,price)=>sum+price,0)\n',
  'total.test.js': `const assert = require('node:assert');
require('node:test')('adds prices', () => assert.equal(require('./total').total([2, 3]), 5));
`,
};

export const FORMATTED_TOTAL = 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n';
export const BROKEN_TOTAL = 'exports.total = (prices) => prices.length;\n';

type Files = Record<string, string>;

/** A small repository with a real test, and what its owner does to it. */
export class Shop {
  readonly repository = createRepository(FILES);

  constructor(private readonly countersign: Countersign) {}

  /** Does through the API what `countersign exec` does for a command that writes the files. Returns the session's id. */
  async exec(prompt: string, files: Files): Promise<string> {
    const sessionId = await this.startSession(await this.addAsProject(), prompt);
    await this.execIn(sessionId, files);
    return sessionId;
  }

  async execIn(sessionId: string, files: Files): Promise<void> {
    const { openWorkspace } = await this.countersign.graphql(
      'mutation ($sessionId: ID!) { openWorkspace(input: { sessionId: $sessionId }) }',
      { sessionId },
    );
    const session = new Session(this.countersign, sessionId, openWorkspace);
    for (const [file, text] of Object.entries(files)) session.write(file, text);
    await session.call('recordExec', 'RecordExecInput', { command: ['edit'], durationMs: 1, exitCode: 0 });
    await eventually(async () => (await session.get('gate { nextStep }')).gate.nextStep !== 'WAIT');
  }

  async addAsProject(): Promise<string> {
    const data = await this.countersign.graphql(
      'mutation ($path: String!) { addProject(input: { path: $path }) { id } }',
      { path: this.repository.path },
    );
    return (data as { addProject: { id: string } }).addProject.id;
  }

  async startSession(projectId: string, prompt: string): Promise<string> {
    const data = await this.countersign.graphql(
      'mutation ($input: StartSessionInput!) { startSession(input: $input) { id } }',
      { input: { projectId, prompt } },
    );
    return (data as { startSession: { id: string } }).startSession.id;
  }

  /** The subjects of the commits on main, newest first. */
  log(): string[] {
    return this.repository.git('log', '--format=%s', 'main').split('\n');
  }
}
