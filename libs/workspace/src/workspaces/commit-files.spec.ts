import { chmodSync, readdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { temporaryDirectory, writeFiles } from '../git/testing';
import { TestSession } from './testing';

describe('committing files', () => {
  it('commits only its own paths', async () => {
    const session = await TestSession.create({ a: '1', b: '1', 'd/gone': '1' });
    session.write({ b: 'by hand' });
    await session.commit({ a: '2', 'd/gone': null, '新/資料.txt': 'x' });

    expect(await session.recordedPaths()).toEqual(['a', 'b', '新/資料.txt']);
    expect([await session.recorded('b'), session.read('b')]).toEqual(['1', 'by hand']);
    expect(readdirSync(session.directory).sort()).toEqual(['.git', 'a', 'b', '新']);
  });

  it('makes what a snapshot would: modes, links and empty files', async () => {
    const session = await TestSession.create({ private: '1' });
    chmodSync(session.path('private'), 0o600);
    const { commit } = await session.commit([
      { path: 'run', content: Buffer.from('sh'), mode: '100755' },
      { path: 'link', content: Buffer.from('run'), mode: '120000' },
      { path: 'out/empty', content: Buffer.alloc(0), mode: '100644' },
      { path: 'private', content: Buffer.from('2'), mode: '100644' },
    ]);

    expect((await session.snapshot()).commit).toBe(commit);
    expect(await session.recordedPaths()).toContain('out/empty');
    expect(readlinkSync(session.path('link'))).toBe('run');
    expect(statSync(session.path('private')).mode & 0o777).toBe(0o600);
  });

  it('refuses bad paths, copied files and oversized content, and changes nothing', async () => {
    const session = await TestSession.create({ a: '1' }, { excluded: ['.env'], maxNewFileBytes: 10 });
    for (const file of ['../x', '/x', '.git/config', 'd/.GIT/x', 'd//x', '.env', 'a/b', 'x'.repeat(256)]) {
      await expect(session.commit({ a: '2', [file]: 'x' })).rejects.toMatchObject({ code: 'BAD_INPUT' });
    }
    await expect(session.commit({ a: 'x'.repeat(11) })).rejects.toMatchObject({ code: 'LIMIT' });
    expect((await session.snapshot()).commit).toBe(session.start.commit);
  });

  it('never goes through a link, and takes back what it had already done', async () => {
    const session = await TestSession.create({ a: '1', b: '1' });
    const outside = temporaryDirectory();
    writeFiles(outside, { kept: '1' });
    symlinkSync(outside, session.path('link'));
    session.write({ a: 'by hand' });

    const batch = { a: '2', b: null, 'new/c': '2', 'link/x': '2' };
    await expect(session.commit(batch)).rejects.toThrow('link is in the way');
    expect(['a', 'b', 'new'].map((file) => session.read(file))).toEqual(['by hand', '1', null]);
    await session.commit({ 'link/kept': null });
    expect(readdirSync(outside)).toEqual(['kept']);
  });

  it('agrees with git, and with the expected bytes, over any sequence of writes and restores', async () => {
    const session = await TestSession.create({ seed: '' });
    const names = fc.array(fc.constantFrom('a', 'a.b', 'a-', 'é'), { minLength: 1, maxLength: 3 });
    const write = fc.record({ file: names.map((parts) => parts.join('/')), content: fc.option(fc.string()) });
    const history = [{ snapshot: session.start, files: new Map([['seed', '']]) }];
    let files = new Map([['seed', '']]);

    for (const step of fc.sample(fc.oneof(write, write, fc.nat()), { seed: 7, numRuns: 40 })) {
      if (typeof step === 'number') {
        const earlier = history[step % history.length];
        await session.restore(earlier?.snapshot ?? session.start);
        files = new Map(earlier?.files);
      } else {
        const inTheWay = [...files.keys()].filter(
          (file) => file.startsWith(`${step.file}/`) || step.file.startsWith(`${file}/`),
        );
        const batch = {
          ...Object.fromEntries(inTheWay.map((file) => [file, null])),
          [step.file]: step.content,
        };
        const snapshot = await session.commit(batch);
        for (const file of [...inTheWay, step.file]) files.delete(file);
        if (step.content !== null) files.set(step.file, step.content);
        history.push({ snapshot, files: new Map(files) });
      }
      const { commit } = session.checkpoint;
      expect((await session.snapshot()).commit).toBe(commit);
      const recorded = await session.recordedPaths();
      expect(new Map(recorded.map((file) => [file, session.read(file)]))).toEqual(files);
    }
    expect((await session.store.git.attempt(['fsck', '--strict'])).exitCode).toBe(0);
  });
});
