import { randomBytes } from 'node:crypto';
import { Git } from './git';
import { ObjectReader } from './object-reader';
import { temporaryDirectory, temporaryStore } from './testing';

it('keeps its answers in step, and sees objects that were written after it began', async () => {
  const { git, objects } = await temporaryStore();
  const reader = new ObjectReader(git);
  const blobs = [randomBytes(300_000), Buffer.alloc(0), Buffer.from('a\nb\n')].map((content) =>
    objects.identify('blob', content),
  );
  expect(await reader.read(blobs[0].id)).toBeNull();
  for (const blob of blobs) await objects.write(blob);

  const ids = [blobs[0].id, 'f'.repeat(40), blobs[1].id, 'a\nb', blobs[2].id];
  const read = await Promise.all(ids.map((id) => reader.read(id)));
  expect(read.map((content) => content && objects.identify('blob', content).id)).toEqual([
    blobs[0].id,
    null,
    blobs[1].id,
    null,
    blobs[2].id,
  ]);
});

it('fails when git ends, and starts it again for the next read', async () => {
  const directory = temporaryDirectory();
  const reader = new ObjectReader(new Git(directory, { GIT_DIR: directory }));
  await expect(reader.read('f'.repeat(40))).rejects.toThrow('not a git repository');
  await new Git(directory).text(['init', '--bare']);
  expect(await reader.read('f'.repeat(40))).toBeNull();
});
