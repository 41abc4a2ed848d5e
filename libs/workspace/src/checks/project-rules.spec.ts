import type { Files } from '../git/testing';
import { type ProjectRules, readProjectRules } from './project-rules';
import { TestProject } from './testing/test-project';

async function rulesOf(files: Files, subdirectory = ''): Promise<ProjectRules> {
  const project = await TestProject.create(files);
  project.user.write({ 'countersign.yml': 'setup: uncommitted' });
  return readProjectRules(project.store, await project.base(), subdirectory);
}

it.each(['countersign.yml', 'countersign.yaml'])('reads the committed %s', async (name) => {
  const text = 'setup: make deps\n';
  expect(await rulesOf({ [name]: text })).toMatchObject({
    source: 'FILE',
    text,
    config: { setup: 'make deps' },
  });
});

it("detects from the project's own folder when there is no file", async () => {
  const files = {
    'go.mod': '',
    'web/package.json': '{ "scripts": { "test": "jest" }, "devDependencies": { "jest": "30" } }',
    'web/package-lock.json': '{}',
  };
  const rules = await rulesOf(files, 'web');
  expect(rules).toMatchObject({ source: 'DETECTED', text: null, config: { checks: [{ name: 'test' }] } });
  expect(rules.config.setup).toMatch(/^npm ci/);
});

it('refuses a bad file rather than detect', async () => {
  await expect(rulesOf({ 'countersign.yml': 'chekcs: {}' })).rejects.toMatchObject({ code: 'BAD_INPUT' });
});
