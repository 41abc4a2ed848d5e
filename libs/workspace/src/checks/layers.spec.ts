import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { itWith, SANDBOX } from '@countersign/test-programs';
import { recordingControls } from '../commands/testing/controls';
import { type Files, temporaryDirectory, testGit } from '../git/testing';
import { Machine } from '../sandbox/testing/machine';
import type { CheckRequest } from './check-checkouts';
import { TestProject } from './testing/test-project';

/** In place of npm, which takes seconds to start: it notes each call, and all that it could see. */
const NPM = `#!/bin/sh
echo "$1" >> "$CALLS"
case $1 in
  ci) grep -q broken package-lock.json && exit 9
      grep -q source package-lock.json && ! test -e src/a && exit 8
      mkdir -p node_modules/dep ~/go/pkg/mod; ls -A > node_modules/seen; echo good | tee node_modules/dep/a ~/go/pkg/mod/a ~/a
      cp package-lock.json node_modules/dep/package.json ;;
  rebuild) cp src/a node_modules/dep/a ;;
  install) mkdir -p dist; cp src/a dist; rm node_modules/seen ;;
esac`;
const FILES = {
  '.gitignore': 'node_modules\ndist\n',
  'package.json': '{}',
  'package-lock.json': '{}',
  'src/a': 'one\n',
};

const it = itWith(SANDBOX);
let machine: Machine;
beforeEach(() => {
  machine = new Machine();
  machine.write({ 'tools/npm': NPM, 'shared/calls': '' });
  process.env['PATH'] = `${machine.at('tools')}:${process.env['PATH']}`;
});
afterEach(() => machine.remove());

const calls = (): string => machine.read('shared/calls').trim().replaceAll('\n', ' ');

async function createProject(files: Files = {}, setup = 'npm ci') {
  const project = await TestProject.create({ ...FILES, ...files }, { setup });
  const checkouts = project.restart();
  const sandbox = await machine.sandbox({
    writable: [machine.at('shared')],
    variables: { CALLS: machine.at('shared/calls') },
  });
  const request = async (edits?: Files) => ({
    ...(await project.request(edits)),
    controls: recordingControls({ sandbox }),
  });
  const check = async (command: string, edits?: Files, more: Partial<CheckRequest> = {}) => {
    const asked = await request(edits);
    const result = await checkouts.run({ ...asked, command, ...more });
    return { ...result, output: asked.controls.output.all.replace(/^Running setup.*\n/gm, '') };
  };
  return {
    checkouts,
    request,
    check,
    layers: () => readdirSync(join(project.slots, 'layers')),
    slots: project.slots,
    user: project.user,
  };
}

it('installs once among the manifests, for checks and workspaces, whatever a check does to its copy', async () => {
  const { check, checkouts, request } = await createProject();
  const spoil =
    'cp -p node_modules/dep/a t; echo evil | tee node_modules/dep/a node_modules/b ~/go/pkg/mod/a ~/a; touch -r t node_modules/dep/a';
  await Promise.all([check(spoil), check('rm -r node_modules/dep', { 'src/a': 'two' })]);
  const look = 'cat node_modules/dep/a ~/go/pkg/mod/a ~/a node_modules/seen; ls node_modules';
  for (const { output } of await Promise.all([check(look), check(look, { 'src/a': 'three' })]))
    expect(output.split('\n').join(' ')).toBe(
      'good good good node_modules package-lock.json package.json dep seen ',
    );
  const workspace = temporaryDirectory();
  expect(await checkouts.prepareWorkspace(workspace, temporaryDirectory(), await request())).toMatchObject({
    exitCode: 0,
  });
  expect(readFileSync(join(workspace, 'node_modules/dep/a'), 'utf8')).toBe('good\n');
  expect(calls()).toBe('ci');
});

it('gives a later workspace a copy that was made ahead, and is its own', async () => {
  const { checkouts, request, slots } = await createProject();
  const prepare = async (root = temporaryDirectory(), edits: Files = {}) => {
    const homes = temporaryDirectory();
    await checkouts.prepareWorkspace(root, homes, await request(edits));
    const file = join(root, 'node_modules/dep/a');
    expect([file, join(homes, 'dependencies/a')].map((one) => readFileSync(one, 'utf8'))).toEqual([
      'good\n',
      'good\n',
    ]);
    writeFileSync(file, 'evil');
    return root;
  };
  await prepare();
  while (!existsSync(join(slots, 'spare/home'))) await sleep(10);
  const { ino } = statSync(join(slots, 'spare/files/node_modules'));
  expect(statSync(join(await prepare(), 'node_modules')).ino).toBe(ino);

  const [linked, outside] = [temporaryDirectory(), temporaryDirectory()];
  symlinkSync(outside, join(linked, 'node_modules'));
  await prepare(linked);
  expect(readdirSync(outside)).toEqual([]);
  const other = await prepare(temporaryDirectory(), { 'package-lock.json': 'other' });
  expect(readFileSync(join(other, 'node_modules/dep/package.json'), 'utf8')).toBe('other');
  await checkouts.discardIdle();
  expect([calls(), await checkouts.idleBytes()]).toEqual(['ci ci', 0]);
});

it("gives each tree its own result of the project's and its dependencies' scripts", async () => {
  const { check } = await createProject({
    'package.json': '{ "scripts": { "prepare": "build" } }',
    'package-lock.json': '{ "name": "dep", "scripts": { "postinstall": "generate" } }',
  });
  const look = 'cat dist/a node_modules/dep/a; ls node_modules';
  const outputs = [await check(look), await check(look, { 'src/a': 'two\n' }), await check(look)].map(
    ({ output }) => output,
  );
  expect(outputs).toEqual(['one\none\ndep\n', 'two\ntwo\ndep\n', 'one\none\ndep\n']);
  expect(calls()).toBe('ci rebuild install rebuild install');
});

it("runs a tree's setup again for a new tag or git setting", async () => {
  const { check, user } = await createProject({}, '{ git tag; git config shop.mode; true; } > made');
  const outputs = [(await check('cat made')).output];
  for (const change of [
    ['tag', 'release/v1'],
    ['tag', 'release/v2'],
    ['config', 'shop.mode', 'strict'],
  ]) {
    await testGit(user.directory).text(change);
    outputs.push((await check('tail -1 made')).output);
  }
  expect(outputs).toEqual(['', 'release/v1\n', 'release/v2\n', 'strict\n']);
});

it('installs on the whole tree when the manifests are not enough', async () => {
  const { check } = await createProject({ 'package-lock.json': 'source' });
  expect([(await check('true')).exitCode, (await check('true', { 'src/a': 'two' })).exitCode]).toEqual([
    0, 0,
  ]);
  expect(calls()).toBe('ci ci ci');
});

it('installs again for another toolchain, evicts old layers, and outlives a lost one', async () => {
  const { check, checkouts, layers, slots } = await createProject();
  for (const number of [1, 2, 3, 4]) await check('true', { 'package-lock.json': `${number}` });
  machine.write({ 'tools/npm': NPM });
  await check('true', { 'package-lock.json': '4' });
  expect([calls(), layers().length]).toEqual(['ci ci ci ci ci', 4]);
  for (const name of layers()) rmSync(join(slots, 'layers', name, 'layer.json'));
  expect((await check('cat node_modules/dep/a', { 'package-lock.json': '4' })).output).toBe('good\n');
  expect(await checkouts.idleBytes()).toBeGreaterThan(0);
  await checkouts.discardIdle();
  expect([await checkouts.idleBytes(), layers()]).toEqual([0, []]);
});

it('runs a failing setup once for the checks that were asked for together, and anew for a later one', async () => {
  const { check } = await createProject({}, 'echo setup >> $CALLS; exit 9');
  const askedAt = new Date();
  for (const more of [{ askedAt }, { askedAt }, {}])
    expect(await check('true', {}, more)).toMatchObject({ setupFailed: true, exitCode: 9 });
  expect(calls()).toBe('setup setup');
});

it('shows a check what its needs made, and their output only when they fail', async () => {
  const { check } = await createProject({}, 'true');
  const needs = (command: string) => ({ needs: [{ name: 'build', command, timeoutMs: 60_000 }] });
  expect(await check('cat built', {}, needs('echo loud; cp src/a built'))).toMatchObject({
    exitCode: 0,
    output: 'one\n',
  });
  expect(await check('echo ran', {}, needs('echo loud; exit 3'))).toMatchObject({
    exitCode: 3,
    output: 'loud\n',
    error: 'It needs build, which did not pass.',
  });
});

it("gives the log of a check's service that does not start", async () => {
  const { check } = await createProject({}, 'true');
  const services = [{ name: 'db', command: 'no-such-database', ready: null, readyWithinMs: 60_000 }];
  expect(await check('echo ran', {}, { services })).toMatchObject({
    output: expect.stringMatching(/^The service db did not start.*\n.*no-such-database: not found\n$/),
    machineFault: { missingProgram: 'no-such-database' },
  });
});
