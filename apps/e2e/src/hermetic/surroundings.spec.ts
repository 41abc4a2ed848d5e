import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { addProject, awaitingApproval, codes, mutate, Session } from '../api/testing/sessions';
import { type Countersign, createCountersign, createFolder, eventually } from '../harness';

const tools = createFolder('tools');
let countersign: Countersign;

const install = (name: string, script: string): void =>
  writeFileSync(path.join(tools, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

beforeAll(async () => {
  countersign = await createCountersign({ env: { SHOP_MODE: 'good-old-mode' } });
  countersign.env['PATH'] = `${tools}:${countersign.env['PATH']}`;
  await countersign.start();
});
afterAll(() => countersign.stop());

it('runs a check again after a tag, a git setting or a program that only a script names has changed', async () => {
  install('shop-lint', 'exit 1');
  const project = await addProject(countersign, {
    'countersign.yml': 'checks:\n  test: sh lint.sh\n',
    'lint.sh': 'shop-lint\n',
  });
  const session = await awaitingApproval(project, 'Change things');
  const { repository } = project;
  const changes = {
    "the machine's programs or libraries": () => install('shop-lint', 'true'),
    'the tags': () => repository.git('tag', 'release/v1'),
    "git's settings": () => repository.git('config', 'shop.mode', 'strict'),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    const told = new RegExp(`Changed since the last run: .*${name}`);
    await eventually(async () => expect((await session.get()).blockers[0].message).toMatch(told));
    const { blockers, flags, validations } = await session.validate();
    expect([codes({ blockers }), flags, validations.at(-1).reused]).toEqual([['NOT_APPROVED'], [], false]);
  }
  repository.git('pack-refs', '--all');
  repository.git('branch', '--track', 'feature', 'main');
  expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
});

it('runs a check again after a branch has moved, if it has looked at one', async () => {
  const project = await addProject(countersign, {
    'countersign.yml': 'checks:\n  test: git cat-file -e release:a.txt\n',
  });
  const { repository } = project;
  repository.git('branch', 'release');
  const session = await awaitingApproval(project, 'Change things');
  expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
  repository.git('checkout', '--quiet', 'release');
  repository.git('rm', '--quiet', 'a.txt');
  repository.commit('Remove it');
  expect((await session.get()).blockers[0].message).toContain('where the branches stand');
  expect((await session.validate()).validations.at(-1).status).toBe('FAILED');
});

it('counts a pass while any worker has the value that it was given', async () => {
  const rules = { env: { MODE: { from: 'SHOP_MODE' } }, checks: { test: 'echo $MODE | grep -q good' } };
  const project = await addProject(countersign, { 'countersign.yml': JSON.stringify(rules) });
  await mutate(countersign, 'grantSandbox', 'GrantSandboxInput', { projectId: project.id });
  const { id } = await awaitingApproval(project, 'Change things');
  const other = countersign.beside({ env: { SHOP_MODE: 'another-mode', PATH: countersign.env['PATH'] } });
  await other.start();
  try {
    const session = new Session(other, id, '');
    expect(await session.validate()).toMatchObject({ validations: [{ status: 'PASSED' }] });
    expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
    await countersign.stop();
    expect((await session.get()).blockers[0].message).toContain('the variable SHOP_MODE');
    expect((await session.validate()).validations.at(-1).status).toBe('FAILED');
  } finally {
    await other.stop();
  }
});
