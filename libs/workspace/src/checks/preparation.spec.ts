import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REDACTION_MASK, Redactor } from '@countersign/core';
import { recordingControls } from '../commands/testing/controls';
import { type Files, temporaryDirectory } from '../git/testing';
import { copiedSecrets, setupKey } from './preparation';
import { TestProject } from './testing/test-project';

async function prepare(directory: string, rules: object, sources: Files) {
  const project = await TestProject.create({ a: '' }, rules);
  const request = await project.request();
  project.user.write(sources);
  const controls = recordingControls({ redactor: new Redactor(await copiedSecrets(request.preparation)) });
  const result = await project
    .restart()
    .prepareWorkspace(directory, temporaryDirectory(), { ...request, controls });
  return { ...result, output: controls.output.all };
}

it('copies files and folders before setup, and mentions what is missing', async () => {
  const rules = { copy: ['absent', '.env', 'certs'], setup: 'cat certs/dev/a; cut -d= -f2 .env' };
  const sources = { '.env': 'API_TOKEN=plain-old-words\n', 'certs/dev/a': 'cert\n' };
  const { exitCode, output } = await prepare(temporaryDirectory(), rules, sources);
  expect(exitCode).toBe(0);
  expect(output.split('\n')).toEqual([
    expect.stringMatching(/^Not copied.*absent/),
    'cert',
    REDACTION_MASK,
    '',
  ]);
});

it('never copies through a link', async () => {
  const [directory, outside] = [temporaryDirectory(), temporaryDirectory()];
  symlinkSync(join(outside, 'file'), join(directory, '.env'));
  symlinkSync(outside, join(directory, 'certs'));
  const { output } = await prepare(
    directory,
    { copy: ['.env', 'certs'] },
    { '.env': 'A=1', 'certs/a': 'cert' },
  );
  expect(readdirSync(outside)).toEqual([]);
  expect(readFileSync(join(directory, '.env'), 'utf8')).toBe('A=1');
  expect(output).toContain('Not copied: certs/a');
});

it('keys setup by the lockfile above a project, and not by its source', async () => {
  const project = await TestProject.create({ 'app/a': '1', 'yarn.lock': '1' }, { setup: 'yarn' }, 'app');
  const keyAfter = async (edits: Files): Promise<string> => {
    const { checkpoint, preparation } = await project.request(edits);
    return setupKey(project.store, checkpoint.tree, preparation);
  };
  const key = await keyAfter({});
  expect(await keyAfter({ 'app/a': '2' })).toBe(key);
  expect(await keyAfter({ 'yarn.lock': '2' })).not.toBe(key);
});
