import { rmSync } from 'node:fs';
import path from 'node:path';
import { createFixture } from '../testing/fixture';

describe('the build', () => {
  let fixture;
  const build = () => fixture.node('tools/build/main.ts', 'cli');
  const output = async () => (await fixture.node('dist/cli/main.mjs')).stdout;

  beforeEach(() => {
    fixture = createFixture(['tools/package.json', 'tools/bootstrap', 'tools/build'], {
      'libs/api/schema.graphql': 'type Query { me: User } type User { name: String, age: Int }',
      'apps/cli/src/user.graphql': 'fragment Shown on User { name }',
      'apps/cli/src/me.graphql': 'query Me { me { ...Shown } }',
      'apps/cli/src/main.ts': "import { MeDocument } from './me.generated'; console.log(MeDocument);",
    });
  });
  afterEach(() => fixture.remove());

  it('builds once for callers that race', async () => {
    const results = await Promise.all([build(), build(), build()]);
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(results.filter(({ stderr }) => stderr.includes('Building'))).toHaveLength(1);
    expect(await output()).toBe('query Me { me { ...Shown } } fragment Shown on User { name }\n');
  });

  it('builds again when a source changes or the bundle is lost, but not for a test', async () => {
    await build();
    fixture.write('apps/cli/src/main.spec.ts', '');
    expect((await build()).stderr).toBe('');

    fixture.write('apps/cli/src/user.graphql', 'fragment Shown on User { age }');
    await build();
    expect(await output()).toContain('{ age }');

    rmSync(path.join(fixture.root, 'dist'), { recursive: true });
    await build();
    expect(await output()).toContain('{ age }');
  });

  it('names the place of a field that the schema lacks, each time', async () => {
    fixture.write('apps/cli/src/user.graphql', 'fragment Shown on User { nmae }');
    const failure = { code: 1, stderr: expect.stringContaining('apps/cli/src/user.graphql:1:26') };
    expect(await build()).toMatchObject(failure);
    expect(await build()).toMatchObject(failure);
  });
});
