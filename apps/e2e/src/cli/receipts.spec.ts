import { createPublicKey, verify } from 'node:crypto';
import path from 'node:path';
import { Client } from 'pg';
import { addProject, codes, LINES } from '../api/testing/sessions';
import { createFolder, startCountersign } from '../harness';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

async function landed(files?) {
  const project = await addProject(countersign, files);
  const session = await project.start('Edit the top\nA private detail');
  await session.replace('line 1\n', 'top\n');
  await session.ready();
  await session.land();
  const cli = (...args) => countersign.cli(args, { cwd: project.repository.path });
  return { ...project, session, cli };
}

describe('receipts', () => {
  it('are signed in-toto statements that verify elsewhere with the public key alone', async () => {
    const { repository, session, cli } = await landed();
    const { payloadType, payload, signatures } = JSON.parse(
      repository.git('notes', '--ref=countersign', 'show'),
    );
    const body = Buffer.from(payload, 'base64').toString();
    const key = (await cli('receipt', 'key')).stdout;
    const signed = Buffer.from(
      `DSSEv1 ${payloadType.length} ${payloadType} ${Buffer.byteLength(body)} ${body}`,
    );
    expect(verify(null, signed, createPublicKey(key), Buffer.from(signatures[0].sig, 'base64'))).toBe(true);
    expect(JSON.parse(body)).toMatchObject({
      subject: [{ digest: { gitTree: repository.git('rev-parse', 'HEAD^{tree}') } }],
      predicate: {
        sessionId: session.id,
        approver: 'Operator',
        checks: [{ name: 'test', status: 'PASSED' }],
      },
    });
    expect(body).not.toMatch(/private detail|Edit the top/);

    repository.write('key.pub', key.replaceAll('\n', '\r\n'));
    const elsewhere = {
      cwd: repository.path,
      env: { COUNTERSIGN_HOME: path.join(createFolder('ci'), 'home') },
    };
    expect(await countersign.cli(['verify', 'HEAD~1..', '--key', 'key.pub'], elsewhere)).toMatchObject({
      code: 0,
    });
    expect(await countersign.cli(['verify'], elsewhere)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Bad signature'),
    });
  });

  it('hold the prompt when the project opts in', async () => {
    const { cli } = await landed({
      'countersign.yml': "receipts: { prompt: true }\nchecks: { test: 'true' }\n",
    });
    expect((await cli('receipt', 'show', '--json')).json().predicate.prompt).toContain('A private detail');
  });

  it('fail an amended commit, and say how', async () => {
    const { repository, cli } = await landed();
    const original = repository.git('rev-parse', 'HEAD');
    const status = async () => {
      const result = await cli('verify', '--json');
      return [result.code, ...result.json().commits.map((commit) => commit.status)];
    };
    repository.write('a.txt', 'slipped in\n');
    repository.git('commit', '-qa', '--amend', '--no-edit');
    expect(await status()).toEqual([1, 'NO_RECEIPT']);
    repository.git('notes', '--ref=countersign', 'copy', original, 'HEAD');
    expect(await status()).toEqual([1, 'CHANGED_TREE']);
  });
});

it('tells why a line is there after a rename and a rebase, and when it came from elsewhere', async () => {
  const { repository, session, cli } = await landed();
  repository.git('mv', 'a.txt', 'renamed.txt');
  repository.commit('Rename');
  repository.git('rebase', '-q', '--force-rebase', '--reset-author-date', '--signoff', 'HEAD~2');
  expect((await cli('why', 'renamed.txt:1', '--json')).json()).toMatchObject({
    originalPath: 'a.txt',
    session: { id: session.id, provenance: { approver: 'Operator', checks: [{ name: 'test' }] } },
  });
  expect((await cli('why', 'renamed.txt:2')).stdout).toContain('came from elsewhere');
  expect(await cli('why', 'renamed.txt:999')).toMatchObject({ code: 2 });
});

describe('undo', () => {
  it('keeps later work, and can be undone', async () => {
    const { repository, session, cli } = await landed();
    repository.commit('Edit below', { 'a.txt': repository.read('a.txt').replace('line 50\n', 'below\n') });
    const undone = await cli('undo', session.id, '--yes', '--json');
    expect(undone.stderr).toContain('Edit below');
    expect(repository.read('a.txt')).toBe(LINES.replace('line 50\n', 'below\n'));
    expect((await session.get()).status).toBe('REVERTED');

    expect(await cli('undo', undone.json().id, '--yes')).toMatchObject({ code: 0 });
    expect(repository.read('a.txt')).toMatch(/^top\n[^]*below\n/);
    expect(repository.git('rev-list', '--count', 'HEAD')).toBe('5');
  });

  it('stops at the gate when later work rewrote the same line', async () => {
    const { repository, session, cli } = await landed();
    const head = repository.commit('Rewrite', { 'a.txt': LINES.replace('line 1\n', 'other\n') });
    const result = await cli('undo', session.id, '--yes', '--json');
    expect([result.code, codes(result.json())[0]]).toEqual([1, 'CONFLICT']);
    expect(repository.git('rev-parse', 'HEAD')).toBe(head);
  });
});

it('finds a journal that was cut short with its head, by the receipt', async () => {
  const { session, cli } = await landed();
  expect(await cli('journal', 'verify')).toMatchObject({ code: 0 });
  const database = new Client(countersign.databaseUrl);
  await database.connect();
  const chain = `aggregate_id = '${session.id}'`;
  await database
    .query(
      `SET session_replication_role = replica;
       DELETE FROM journal_entries WHERE ${chain} AND sequence > 2;
       UPDATE journal_heads SET sequence = 2, hash = (SELECT hash FROM journal_entries WHERE ${chain} AND sequence = 2) WHERE ${chain}`,
    )
    .finally(() => database.end());
  expect((await session.get()).journalFaults).toEqual([]);
  expect(await cli('journal', 'verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('truncated'),
  });
});
