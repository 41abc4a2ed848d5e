import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { replayHistory, withSessionTrailer } from '@countersign/core';
import fc from 'fast-check';
import { TestRepository, writeFiles } from '../git/testing';
import { History } from './history';

const step = fc.record({
  verb: fc.constantFrom('land', 'merge', 'undo', 'undo', 'revert', 'revert'),
  pick: fc.nat(3),
});

it.each(
  fc
    .sample(fc.array(step, { minLength: 12, maxLength: 12 }), { seed: 19, numRuns: 8 })
    .map((steps) => [steps]),
)('knows what is on a branch after any landings, undos and reverts by hand (%#)', async (steps) => {
  const { git, directory } = await TestRepository.create({ 'start.txt': 'start\n' });
  const head = () => git.text(['rev-parse', 'HEAD']);
  const base = await head();
  const sessions = [];
  const commits = [];
  const files = [];

  const commit = async (more = {}) => {
    const id = more.id ?? randomUUID();
    await git.text(['commit', '--quiet', '--message', withSessionTrailer('Change', id)]);
    sessions.push({ id, commit: await head(), undoes: null, merges: [], ...more });
    commits.push({ id: sessions.at(-1).commit, sessionId: id, isMerge: 'merges' in more });
    return id;
  };
  const land = async () => {
    const id = randomUUID();
    writeFiles(directory, { [id]: `${id}\n` });
    await git.text(['add', id]);
    files.push(id);
    return commit({ id });
  };

  for (const { verb, pick } of steps) {
    const undone = commits.at(-1 - pick);
    if (verb === 'merge') {
      await git.text(['switch', '--quiet', '-C', 'package']);
      const merges = [await land(), await land()];
      await git.text(['switch', '--quiet', 'main']);
      await git.text(['merge', '--no-ff', '--no-commit', 'package']);
      await commit({ merges });
    } else if (verb === 'land' || !undone) {
      await land();
    } else {
      const revert = ['revert', ...(undone.isMerge ? ['-m', '1'] : []), undone.id];
      const isOurs = verb === 'undo' && undone.sessionId !== null;
      // Either way there may be nothing left to take back.
      if (isOurs) {
        await git.text([...revert, '--no-commit']);
        if ((await git.text(['status', '--porcelain'])) !== '') await commit({ undoes: undone.sessionId });
      } else if ((await git.attempt([...revert, '--no-edit'])).exitCode === 0) {
        commits.push({ id: await head(), sessionId: null, isMerge: false });
      }
      await git.text(['revert', '--quit']);
    }

    const isThere = replayHistory(
      await History.ofRepository(directory).landingsBetween(base, 'main'),
      sessions,
    );
    expect(files.map((id) => isThere.get(id))).toEqual(
      files.map((id) => existsSync(path.join(directory, id))),
    );
  }
});
