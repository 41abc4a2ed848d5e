import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { diskUsage } from '../files';
import { Store } from '../git';
import { fetchMain, temporaryDirectory, temporaryStore, testGit, TestRepository } from '../git/testing';
import { brokenAmong, findDamage, isWhole, packIfDue, purge, setAsideDamage } from '.';
import { objectFiles } from './object-files';

const noise = (seed) => createHash('sha256').update(String(seed)).digest('hex').slice(0, 49);
const LINES = Array.from({ length: 1000 }, (_, index) => noise(index));

async function storeWithBase(files = { 'a.txt': 'a\n' }) {
  const repository = await TestRepository.create(files);
  const store = await temporaryStore();
  return { repository, store, base: await fetchMain(store, repository.directory) };
}

/** The objects of a checkpoint whose one file has this text. */
function objectsOf({ objects }, parent, text) {
  const blob = objects.identify('blob', Buffer.from(text));
  const tree = objects.identify(
    'tree',
    Buffer.concat([Buffer.from('100644 a.txt\0'), Buffer.from(blob.id, 'hex')]),
  );
  return [blob, tree, objects.identifyCommit(tree.id, [parent], 'Edit')];
}

async function checkpoint(store, parent, text, ref?) {
  const made = objectsOf(store, parent, text);
  await Promise.all(made.map((object) => store.objects.write(object)));
  const [blob, tree, commit] = made.map(({ id }) => id);
  if (ref) await store.keep(ref, commit);
  return { blob, tree, commit };
}

const everything = (store) => store.git.text(['cat-file', '--batch', '--batch-all-objects']);
const dropping = (gone, more = {}) => ({
  dropsRef: (ref) => ref === gone,
  named: async () => [],
  spareSince: () => Infinity,
  ...more,
});

function zero(file, from = 0, to = statSync(file).size) {
  chmodSync(file, 0o644);
  writeFileSync(file, readFileSync(file).fill(0, from, to));
}
const zeroObject = async (store, id) => zero((await objectFiles(store)).loose.get(id));
const packAll = (store) => store.git.bytes(['repack', '-q', '-d', '-n', '--geometric=2']);

it('keeps a store within 3 times its size after git gc, through 1,000 one-line edits of a 50 kB file', async () => {
  const lines = [...LINES];
  const { store, base } = await storeWithBase({ 'a.txt': lines.join('\n') });
  let [parent, packing] = [base, Promise.resolve(false)];
  for (let batch = 0; batch < 20; batch++) {
    // Written together, since each waits for the disk.
    const made = [];
    for (let edit = batch * 50; edit < (batch + 1) * 50; edit++) {
      lines[(edit * 37) % 1000] = noise(`edit ${edit}`);
      made.push(...objectsOf(store, parent, lines.join('\n')));
      parent = made.at(-1).id;
    }
    await Promise.all(made.map((object) => store.objects.write(object)));
    await store.keep('refs/checkpoints/one', parent);
    // Edits go on while it is packed.
    if (batch % 4 === 1) packing = packing.then(() => packIfDue(store));
  }
  await packing.then(() => packIfDue(store));

  const collected = path.join(temporaryDirectory(), 'collected.git');
  cpSync(store.directory, collected, { recursive: true });
  await testGit(collected).text(['gc', '--quiet', '--prune=now']);
  expect(await testGit(collected).text(['rev-list', '--count', 'refs/checkpoints/one'])).toBe('1001');
  expect((await diskUsage([store.directory])) / (await diskUsage([collected]))).toBeLessThan(3);
}, 120_000);

it('loses nothing by packing, not even what no ref leads to', async () => {
  const { store, base } = await storeWithBase();
  const made = [];
  for (let edit = 0; edit < 30; edit++) made.push((await checkpoint(store, base, `edit ${edit}`)).commit);
  expect(await packIfDue(store)).toBe(true);
  expect((await objectFiles(store)).loose.size).toBe(0);
  expect(await isWhole(store, made)).toBe(true);
  expect(await packIfDue(store)).toBe(false);
});

describe('purge', () => {
  it.each(['loose', 'packed'])(
    'removes what only the dropped ref led to, and strays, when %s',
    async (state) => {
      const { store, base } = await storeWithBase();
      const first = await checkpoint(store, base, 'SECRET');
      await checkpoint(store, first.commit, 'shared', 'refs/checkpoints/gone');
      await checkpoint(store, base, 'SECRET, merged for a preview');
      const other = await checkpoint(store, base, 'shared', 'refs/checkpoints/other');
      const named = await checkpoint(store, base, 'only a row names this');
      if (state === 'packed') await packAll(store);

      await purge(store, dropping('refs/checkpoints/gone', { named: async () => [named.commit] }));
      expect(await everything(store)).not.toContain('SECRET');
      expect(await isWhole(store, [base, other.commit, named.commit])).toBe(true);
      await store.git.bytes(['fsck', '--no-dangling']);
    },
  );

  it('spares what a running check may have written, but not what the dropped ref led to', async () => {
    const { store, base } = await storeWithBase();
    await checkpoint(store, base, 'SECRET', 'refs/checkpoints/gone');
    const pending = await checkpoint(store, base, 'a hook is looking at this');
    await purge(store, dropping('refs/checkpoints/gone', { spareSince: () => 0 }));
    expect(await everything(store)).not.toContain('SECRET');
    expect(await isWhole(store, [pending.commit])).toBe(true);
  });

  it('waits for a checkpoint that is half written, and uses the very objects that are to go', async () => {
    const { store, base } = await storeWithBase();
    await checkpoint(store, base, 'the same text', 'refs/checkpoints/gone');
    const { promise: waiting, resolve } = Promise.withResolvers();
    const alone = store.access.alone.bind(store.access);
    store.access.alone = (work) => {
      resolve(null);
      return alone(work);
    };
    const writing = store.access.shared(async () => {
      const { commit } = await checkpoint(store, base, 'the same text');
      await waiting;
      // Long enough for a purge that did not wait to end.
      for (let turn = 0; turn < 15; turn++) await store.refs();
      await store.keep('refs/checkpoints/other', commit);
      return commit;
    });
    await purge(store, dropping('refs/checkpoints/gone'));
    expect(await isWhole(store, [await writing])).toBe(true);
  });

  it('works beside a session that has lost a commit, and takes nothing more from that', async () => {
    const { store, base } = await storeWithBase();
    await checkpoint(store, base, 'SECRET', 'refs/checkpoints/gone');
    const lost = await checkpoint(store, base, 'first');
    const middle = await checkpoint(store, lost.commit, 'second');
    const latest = await checkpoint(store, middle.commit, 'third', 'refs/checkpoints/damaged');
    await zeroObject(store, lost.commit);
    await setAsideDamage(store);
    await purge(store, dropping('refs/checkpoints/gone'));
    expect(await everything(store)).not.toContain('SECRET');
    expect(await isWhole(store, [base, middle.commit, latest.commit])).toBe(true);
  });
});

describe('damage', () => {
  it.each(['blob', 'tree', 'commit', 'earlier commit', 'ref'])(
    'to one %s stays with its session',
    async (kind) => {
      const { repository, store, base } = await storeWithBase();
      const earlier = await checkpoint(store, base, 'earlier');
      const hit = await checkpoint(store, earlier.commit, 'hit', 'refs/checkpoints/hit');
      const other = await checkpoint(store, base, 'other', 'refs/checkpoints/other');
      if (kind === 'ref') zero(path.join(store.directory, 'refs/checkpoints/hit'));
      else await zeroObject(store, hit[kind] ?? earlier.commit);
      expect(await findDamage(store)).toHaveLength(1);

      await setAsideDamage(store);
      expect(await findDamage(store)).toEqual([]);
      const sessions = [{ commits: [other.commit] }, { commits: [earlier.commit, hit.commit] }];
      expect(await brokenAmong(store, sessions)).toEqual(kind === 'ref' ? [] : [sessions[1]]);
      await repository.commit({ 'b.txt': 'b\n' });
      await fetchMain(store, repository.directory);
      await packAll(store);
    },
  );

  it('to a pack loses only the objects that were hit', async () => {
    const { store, base } = await storeWithBase();
    const small = await checkpoint(store, base, 'small', 'refs/checkpoints/small');
    const large = await checkpoint(store, base, LINES.join('\n'), 'refs/checkpoints/large');
    await packAll(store);
    const [pack] = (await objectFiles(store)).packs;
    zero(pack, 10_000, 10_100);
    expect(await setAsideDamage(store)).toContain(large.blob);
    expect(await isWhole(store, [base, small.commit])).toBe(true);
  });

  it("to a store's HEAD is mended when it is opened", async () => {
    const { store, base } = await storeWithBase();
    zero(path.join(store.directory, 'HEAD'));
    expect(await isWhole(await Store.open(store.directory, { objectFormat: 'sha1' }), [base])).toBe(true);
  });
});
