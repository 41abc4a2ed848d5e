import { type Countersign, eventually, startCountersign } from '../harness';
import { addProject, codes, LINES } from './testing/sessions';

let countersign: Countersign;
beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const CONFLICTS = 'conflicts { path hasMarkers blob inSession inTarget }';

it('foresees conflicts, and settles each file by a side or by its content', async () => {
  const project = await addProject(countersign, { 'b.txt': 'b\n', 'gone.txt': 'old\n', 'logo.bin': '\0old' });
  const session = await project.start();
  await session.apply({ type: 'DELETE', path: 'gone.txt' });
  session.write('a.txt', LINES.replace('line 1\n', 'ours\n').replace('line 30\n', 'only ours\n'));
  session.write('b.txt', 'ours\n');
  session.write('logo.bin', '\0ours');
  await session.call('takeCheckpoint');
  project.repository.commit('Move on', {
    'a.txt': LINES.replace('line 1\n', 'theirs\n'),
    'b.txt': 'theirs\n',
    'gone.txt': 'new\n',
    'logo.bin': '\0theirs',
  });
  await eventually(async () => (await session.get('expectedConflicts')).expectedConflicts.length === 4);
  expect((await session.get('gate { stages { state summary } }')).gate.stages.at(-1)).toEqual({
    state: 'PENDING',
    summary: 'Will conflict with main in 4 files',
  });

  const { conflicts } = await session.call('mergeTarget', 'SessionInput', {}, CONFLICTS);
  expect(conflicts[2]).toMatchObject({
    path: 'gone.txt',
    hasMarkers: false,
    inSession: false,
    inTarget: true,
  });
  const { tree: shown } = await session.get('tree');
  const resolve = (input) => session.call('resolveConflict', 'ResolveConflictInput', input);

  session.write('b.txt', 'ours\n=======\ntheirs\n');
  await expect(resolve({ path: 'b.txt', blob: conflicts[1].blob, content: 'both\n' })).rejects.toMatchObject({
    code: 'STALE',
  });
  await expect(resolve({ path: 'b.txt', content: 'ours\n=======\n' })).rejects.toThrow('marker is still');
  await expect(resolve({ path: 'countersign.yml', content: '' })).rejects.toThrow('has no conflict');
  expect((await session.get(CONFLICTS)).conflicts).toHaveLength(4);

  await resolve({ path: 'a.txt', blob: conflicts[0].blob, side: 'TARGET' });
  await resolve({ path: 'b.txt', content: 'both\n' });
  const accept = `mutation { acceptConflicts(input: { sessionId: "${session.id}" }, tree: "${shown}") { id } }`;
  await expect(countersign.graphql(accept)).rejects.toMatchObject({ code: 'STALE' });
  const resolved = await countersign.cli(['session', 'resolve', session.id, 'gone.txt', '--side', 'session']);
  expect(resolved.stdout).toContain('Resolved gone.txt.');
  await resolve({ path: 'logo.bin', side: 'TARGET' });
  expect(session.read('a.txt')).toBe(
    LINES.replace('line 1\n', 'theirs\n').replace('line 30\n', 'only ours\n'),
  );
  expect([session.read('b.txt'), session.read('logo.bin')]).toEqual(['both\n', '\0theirs']);
  expect(() => session.read('gone.txt')).toThrow('ENOENT');
  expect(codes(await session.settled())).toEqual(['NOT_APPROVED']);
});
