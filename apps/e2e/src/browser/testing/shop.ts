import { type CliResult, type Countersign, createRepository } from '../../harness';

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

/** A small repository with a real test, and what its owner does to it from a terminal. */
export class Shop {
  readonly repository = createRepository(FILES);

  constructor(private readonly countersign: Countersign) {}

  /** Runs `countersign exec` with a command that writes the files, and returns the new session's id. */
  async exec(prompt: string, files: Files): Promise<string> {
    const result = await this.write([prompt, '--repo', this.repository.path], files);
    return (result.json() as { id: string }).id;
  }

  async execIn(sessionId: string, files: Files): Promise<void> {
    (await this.write(['--session', sessionId], files)).json();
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

  private write(args: string[], files: Files): Promise<CliResult> {
    const script = `for (const [file, text] of Object.entries(JSON.parse(process.argv[1]))) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text);
    }`;
    return this.countersign.cli([
      'exec',
      '--json',
      ...args,
      '--',
      'node',
      '-e',
      script,
      JSON.stringify(files),
    ]);
  }
}
