import { readFileSync } from 'node:fs';
import path from 'node:path';
import { eventually, startCountersign } from '../harness';
import { Caller, cookieOf, invite, post } from '../team/testing/people';
import { Memories, tablesHolding } from './testing/memories';
import { addProject, mutate } from './testing/sessions';

const CONFIG = `models:
  # Ours
  local: { provider: openai-compatible, baseUrl: "http://127.0.0.1:9/v1", model: small, contextTokens: 8000 }
agents:
  script: { command: [sh, a.sh], timeout: 5m }
  spare: { command: [sh, b.sh] }
roles:
  developer: script
  qa: { prefer: [local, script], exclude: [spare] }
`;
const STALE = { code: 'STALE' };

let countersign;
let memories;

beforeAll(async () => {
  countersign = await startCountersign();
  memories = new Memories(countersign);
});
beforeEach(() => countersign.writeSettings(CONFIG));
afterAll(() => countersign.stop());

const file = () => readFileSync(path.join(countersign.home, 'config.yml'), 'utf8');
const edit = (name, input, fields = 'version') =>
  mutate(countersign, name, `${name[0].toUpperCase()}${name.slice(1)}Input`, input, fields);

describe('config.yml', () => {
  it.each([
    ['addModel', { name: 'new', provider: 'openai', model: 'm' }],
    ['addAgent', { name: 'new', kind: 'COMMAND', command: ['sh'] }],
    ['editModel', { name: 'local', model: 'large' }],
    ['editAgent', { name: 'script', kind: 'COMMAND', command: ['sh'] }],
    ['removeAgent', { name: 'spare' }],
    ['setRole', { role: 'planner', agent: 'local' }],
  ])('refuses %s from an older version', async (name, input) => {
    const { version } = (await countersign.graphql('{ settings { version } }')).settings;
    countersign.writeSettings(`${CONFIG}# Newer\n`);
    await expect(edit(name, { ...input, version })).rejects.toMatchObject(STALE);
    expect(file()).toBe(`${CONFIG}# Newer\n`);
  });

  it('keeps a role’s lists when an agent is picked for it', async () => {
    const { roles } = await edit('setRole', { role: 'qa', agent: 'script' }, 'roles { name prefer exclude }');
    expect(roles).toContainEqual({ name: 'qa', prefer: ['script', 'local'], exclude: ['spare'] });
  });

  it('edits and removes models and agents, and keeps all else', async () => {
    expect(await countersign.cli(['model', 'edit', 'local', '--model', 'large'])).toMatchObject({ code: 0 });
    expect(await countersign.cli(['agent', 'edit', 'script', '--', 'sh', '-e', 'c.sh'])).toMatchObject({
      code: 0,
    });
    expect(file()).toMatch(/# Ours\n.*model: large, contextTokens: 8000[^]*\[ sh, -e, c\.sh \], timeout: 5m/);

    expect((await countersign.cli(['agent', 'remove', 'script', '--yes'])).stdout).toMatch(
      /developer +nothing/,
    );
    expect(file()).not.toContain('script');
    expect(file()).toContain('exclude: [ spare ]');
  });

  it('names the field at fault in a form, and no line', async () => {
    await expect(
      edit('addModel', { name: 'new', provider: 'openai-compatible', model: 'm' }),
    ).rejects.toThrow(/^The model: "baseUrl" is missing/);
    await expect(edit('editModel', { name: 'local', baseUrl: null })).rejects.toThrow(
      /^The model: .*baseUrl" is missing/,
    );
  });

  it('refuses a key in place of its variable, from a form and from the text', async () => {
    const key = `gsk_${'aB3'.repeat(17)}`;
    const { version } = (await countersign.graphql('{ settings { version } }')).settings;
    const attempts = [
      () => edit('addModel', { name: 'new', provider: 'openai', model: 'm', apiKeyEnv: key }),
      () => edit('editModel', { name: 'local', apiKeyEnv: 'plainlowercasekey' }),
      () =>
        edit('saveSettings', {
          version,
          text: CONFIG.replace('model: small', `model: small, apiKeyEnv: ${key}`),
        }),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow('looks like the key itself');
    expect(file()).toBe(CONFIG);
    expect(await tablesHolding(countersign, key)).toEqual([]);
  });
});

it('refuses to change a person’s role from an older version', async () => {
  await invite(countersign, 'sam', 'VIEWER');
  const { version } = (await countersign.graphql('{ person(name: "sam") { version } }')).person;
  const setRole = (role) =>
    mutate(countersign, 'setPersonRole', 'PersonRoleInput', { name: 'sam', role, version });
  await setRole('APPROVER');
  await expect(setRole('ADMIN')).rejects.toMatchObject(STALE);
});

it('ends the operator’s cookie and sockets on sign-out, and no other browser’s', async () => {
  const signIn = async () => {
    const { createSignInLink: link } = await countersign.graphql('mutation { createSignInLink }');
    return new Caller(countersign.url, { cookie: cookieOf(await fetch(link, { redirect: 'manual' })) });
  };
  const [leaving, staying] = [await signIn(), await signIn()];
  const [left, stayed] = await Promise.all([leaving.socket(), staying.socket()]);

  await post(countersign.url, '/auth/sign-out', {}, leaving.headers);
  await eventually(() => left.disconnected);
  expect([await leaving.name(), await staying.name(), stayed.connected]).toEqual([null, 'Operator', true]);
  expect((await countersign.graphql('{ verifyJournal { faults } }')).verifyJournal.faults).toEqual([]);
  stayed.close();
});

describe('a memory', () => {
  let project;
  beforeAll(async () => {
    project = await addProject(countersign);
  });

  it('is not changed from an older version, and keeps its priority when it is added again', async () => {
    const { id: memoryId } = await memories.remember(project.id, 'Indent with tabs', { sourcePriority: 5 });
    const { version } = await memories.get(memoryId, 'version');
    await memories.correct(memoryId, { version, confidence: 0.5 });

    await expect(memories.correct(memoryId, { version, text: 'Indent with spaces' })).rejects.toMatchObject(
      STALE,
    );
    for (const name of ['promoteMemory', 'forgetMemory'])
      await expect(
        mutate(countersign, name, 'MemoryInput', { memoryId, version }, '__typename'),
      ).rejects.toMatchObject(STALE);
    await memories.remember(project.id, 'indent with tabs.');
    expect(await memories.get(memoryId, 'sourcePriority confidence')).toEqual({
      sourcePriority: 5,
      confidence: 0.5,
    });
  });

  it('is refused with a past expiry, by every way of saving it', async () => {
    const validUntil = '2020-01-01T00:00:00Z';
    const row = { text: 'Deploy on Mondays', validUntil };
    const { id } = await memories.remember(project.id, row.text);
    const attempts = [
      () => memories.correct(id, { validUntil }),
      () => memories.remember(project.id, row.text, { validUntil }),
      () => memories.import(project.id, [row]),
      () =>
        edit(
          'importMemoryFile',
          { projectId: project.id, name: 'a.json', content: JSON.stringify([row]) },
          'added',
        ),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow('2020-01-01, has passed');
    expect(await memories.get(id, 'validUntil')).toEqual({ validUntil: null });
  });

  it('is marked as corrected in a session that knew other words', async () => {
    const session = await project.start('Remember that prices are in cents');
    const read = async () => (await session.get('memories { correctedAt memory { id } }')).memories[0];
    const { memory } = await read();

    await memories.correct(memory.id, { confidence: 0.8 });
    expect((await read()).correctedAt).toBeNull();
    await countersign.cli(['memory', 'edit', memory.id, 'Prices are in euros']);
    expect((await read()).correctedAt).toEqual(expect.any(String));
  });
});
