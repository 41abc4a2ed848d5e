import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createRepository, eventually } from '../../harness';

const FIELDS = `id status tree baseCommit workspacePath landedCommit branch summary narrative journalFaults
  blockers { code message nextAction } flags { code path } gate { nextStep }
  checkpoints { id kind tree } setup { status } reviews { decision outdated carried waived reason }
  validations { id kind check command tree status exitCode durationMs stdout stderr error reused outdated }`;

export const LINES = Array.from({ length: 60 }, (_, index) => `line ${index + 1}\n`).join('');

/** Its one check fails when any text file says "broken". */
export const FILES = {
  'countersign.yml': "checks:\n  test: '! grep -l broken *.txt'\n",
  '.gitignore': '.env\ndata/\n',
  'a.txt': LINES,
};

export async function mutate(countersign, name, type, input, fields = 'id') {
  const query = `mutation ($input: ${type}!) { ${name}(input: $input) { ${fields} } }`;
  return (await countersign.graphql(query, { input }))[name];
}

export async function addProject(countersign, files = {}) {
  const repository = createRepository({ ...FILES, ...files });
  const { id } = await mutate(countersign, 'addProject', 'AddProjectInput', { path: repository.path });
  const start = (prompt?, more?) => startSession(countersign, id, prompt, more);
  return { repository, id, start };
}

export async function startSession(countersign, projectId, prompt = 'Change things', more = {}) {
  const input = { projectId, prompt, ...more };
  const { id, workspacePath } = await mutate(
    countersign,
    'startSession',
    'StartSessionInput',
    input,
    'id workspacePath',
  );
  return new Session(countersign, id, workspacePath);
}

export async function awaitingApproval(project, prompt) {
  const session = await project.start(prompt);
  await session.create('b.txt', 'b\n');
  await session.validate();
  return session;
}

export function codes(session) {
  return session.blockers.map((blocker) => blocker.code);
}

/** A session, driven through the API as a script would. */
export class Session {
  constructor(
    private readonly countersign,
    readonly id: string,
    readonly workspace: string,
  ) {}

  async get(fields = FIELDS) {
    return (
      await this.countersign.graphql(`query ($id: ID!) { session(id: $id) { ${fields} } }`, { id: this.id })
    ).session;
  }

  call(name, type = 'SessionInput', input = {}, fields = 'id') {
    return mutate(this.countersign, name, type, { sessionId: this.id, ...input }, fields);
  }

  apply(...changes) {
    return this.call('applyChanges', 'ApplyChangesInput', { changes }, 'id tree');
  }

  create(file, content) {
    return this.apply({ type: 'CREATE', path: file, content });
  }

  replace(search, replace) {
    return this.apply({ type: 'UPDATE', path: 'a.txt', search, replace });
  }

  write(file, content) {
    mkdirSync(path.dirname(path.join(this.workspace, file)), { recursive: true });
    writeFileSync(path.join(this.workspace, file), content);
  }

  read(file) {
    return readFileSync(path.join(this.workspace, file), 'utf8');
  }

  queue(input = {}) {
    return this.call('runValidation', 'RunValidationInput', input, 'id status');
  }

  async validate(input = {}) {
    await this.queue(input);
    return this.settled();
  }

  async approve(input = {}) {
    return this.call('approveSession', 'ApproveSessionInput', {
      tree: (await this.get('tree')).tree,
      ...input,
    });
  }

  async ready(approval = {}) {
    await this.validate();
    await this.approve(approval);
  }

  async land() {
    await this.call('landSession');
    return this.settled();
  }

  async questions() {
    const query =
      'query ($id: ID) { questions(filter: { sessionId: $id }) { nodes { id status options answer } } }';
    return (await this.countersign.graphql(query, { id: this.id })).questions.nodes;
  }

  /** The session once nothing is under way in it. */
  async settled() {
    await eventually(async () => {
      const { status, validations } = await this.get(
        'status validations(kinds: [CHECK, HOOKS, COMMAND, BASELINE, PROOF, SETUP]) { status }',
      );
      return (
        status !== 'LANDING' &&
        validations.every((one) => one.status !== 'QUEUED' && one.status !== 'RUNNING')
      );
    });
    return this.get();
  }
}
