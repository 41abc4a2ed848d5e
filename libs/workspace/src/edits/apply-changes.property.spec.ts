import { readFileSync, statSync } from 'node:fs';
import type { FileChange } from '@countersign/core';
import fc from 'fast-check';
import { listFiles } from '../repository/files';
import { TestSession } from '../workspaces/testing';
import { apply } from './testing';

type Model = Record<string, { text: string; executable: boolean }>;

const START: Model = { a: { text: 'x1\n', executable: false }, 'd/a': { text: 'yé', executable: false } };

const path = fc.constantFrom('a', 'b', 'a/b', 'd', 'd/a', 'd/資料');
const text = fc.string({ unit: fc.constantFrom('x', 'y', 'é', '$&', '\n'), maxLength: 6 });
const executable = fc.constantFrom(null, true, false);
const type = <T extends FileChange['type']>(name: T): fc.Arbitrary<T> => fc.constant(name);
const change: fc.Arbitrary<FileChange> = fc.oneof(
  fc.record({ type: fc.constantFrom('CREATE', 'UPDATE', 'APPEND'), path, content: text, executable }),
  fc.record({
    type: type('UPDATE'),
    path,
    search: fc.constantFrom('x', 'y'),
    replace: text,
    replaceAll: fc.constant(true),
  }),
  fc.record({ type: type('DELETE'), path, recursive: fc.constant(true) }),
  fc.record({ type: type('RENAME'), path, to: path }),
);
/** A batch, or the number of an earlier checkpoint to restore. */
const step = fc.oneof({ weight: 5, arbitrary: fc.array(change, { minLength: 1, maxLength: 2 }) }, fc.nat());

const isWithin = (file: string, folder: string): boolean => `${file}/`.startsWith(`${folder}/`);
const isTaken = (model: Model, target: string): boolean =>
  Object.keys(model).some((file) => isWithin(file, target) || isWithin(target, file));

/** Null when the change must be refused. */
function predict(model: Model | null, change: FileChange): Model | null {
  if (!model) return null;
  const [file, to, content] = [change.path ?? '', change.to ?? '', change.content ?? ''];
  const old = model[file];
  const write = (text: string): Model => ({
    ...model,
    [file]: { text, executable: change.executable ?? old?.executable ?? false },
  });
  if (change.type === 'CREATE' || (change.type === 'APPEND' && !old))
    return isTaken(model, file) ? null : write(content);
  if (change.type === 'APPEND' || change.type === 'UPDATE') {
    if (!old) return null;
    if (!change.search) return write(change.type === 'APPEND' ? old.text + content : content);
    return old.text.includes(change.search)
      ? write(old.text.split(change.search).join(change.replace ?? ''))
      : null;
  }
  const named = Object.entries(model).filter(([name]) => isWithin(name, file));
  const rest = Object.fromEntries(Object.entries(model).filter(([name]) => !isWithin(name, file)));
  if (named.length === 0) return null;
  if (change.type === 'DELETE') return rest;
  if (file === to || (!old && isWithin(to, file)) || isTaken(rest, to)) return null;
  return {
    ...rest,
    ...Object.fromEntries(named.map(([name, state]) => [to + name.slice(file.length), state])),
  };
}

async function onDisk(session: TestSession): Promise<Model> {
  const files = (await listFiles(session.directory, '')).filter((file) => file !== '.git');
  return Object.fromEntries(
    files.map((file) => [
      file,
      {
        text: readFileSync(session.path(file), 'utf8'),
        executable: (statSync(session.path(file)).mode & 0o100) !== 0,
      },
    ]),
  );
}

it('gives the bytes and modes of a simple model after any changes and restores', async () => {
  const session = await TestSession.create({ a: 'x1\n', 'd/a': 'yé' });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), async (steps) => {
      await session.restore(session.start);
      const history = [{ model: START, checkpoint: session.start }];
      let model = START;
      for (const next of steps) {
        if (typeof next === 'number') {
          const earlier = history[next % history.length];
          if (!earlier) continue;
          await session.restore(earlier.checkpoint);
          model = earlier.model;
        } else {
          const predicted = next.reduce<Model | null>(predict, model);
          if (predicted) history.push({ model: predicted, checkpoint: await apply(session, next) });
          else await expect(apply(session, next)).rejects.toThrow(/^Change \d/);
          model = predicted ?? model;
        }
        expect(await onDisk(session)).toEqual(model);
      }
      const { tree } = session.checkpoint;
      expect((await session.snapshot()).tree).toBe(tree);
    }),
    { seed: 2, numRuns: 20, endOnFailure: true },
  );
});
