import { rmSync } from 'node:fs';
import path from 'node:path';
import { ObjectDatabase } from '../git/objects';
import { TestRepository, writeFiles } from '../git/testing';
import { Removals } from './removals';

const OLD = 'one\ntwo\nthree\nfour\n';
const ADDED = { 'old.txt': `${OLD}mine\n`, 'né\nw.txt': 'new\n' };
const LINE = { 'old.txt': `${OLD}mine\n` };

it.each([
  ['nothing touches it', ADDED, { 'other.txt': 'other\n' }, false],
  ['all of it is taken out', ADDED, { 'old.txt': OLD, 'né\nw.txt': null }, true],
  ['it is taken out amid other edits', LINE, { 'old.txt': `zero\n${OLD}theirs\n` }, true],
  ['its file is deleted', LINE, { 'old.txt': null }, true],
  ['a line that it deleted is back', { 'old.txt': 'one\n' }, { 'old.txt': `${OLD}five\n` }, true],
  ['a file that it deleted is back', { 'old.txt': null }, { 'old.txt': 'again\n' }, true],
  ['a part of it is taken out', ADDED, { 'old.txt': OLD }, false],
  ['its new file is rewritten', { 'new.txt': 'new\n' }, { 'new.txt': 'newer\n' }, false],
  ['its line is edited', LINE, { 'old.txt': `${OLD}mine, and more\n` }, false],
  ['its edit is edited', { 'old.txt': 'one = 1\n' }, { 'old.txt': 'one = 2\n' }, false],
  ['its words turn up elsewhere', LINE, { 'old.txt': `not mine\n${OLD}` }, true],
  ['its line is indented', LINE, { 'old.txt': `${OLD}  mine\n` }, false],
  ['its file is renamed', LINE, { 'old.txt': null, 'moved.txt': `${OLD}mine\nmore\n` }, false],
])('tells whether a change is removed when %s', async (_, change, later, isRemoved) => {
  const { git, directory } = await TestRepository.create({ 'old.txt': OLD });
  const commit = async (files: Record<string, string | null>) => {
    for (const [name, text] of Object.entries(files))
      if (text === null) rmSync(path.join(directory, name));
      else writeFiles(directory, { [name]: text });
    await git.text(['add', '--all']);
    await git.text(['commit', '--quiet', '--message', 'Change']);
    return git.text(['rev-parse', 'HEAD']);
  };
  const [landed, head] = [await commit(change), await commit(later)];
  const removals = new Removals({ git, objects: new ObjectDatabase(git, '', 'sha1') });
  expect(await removals.among([await removals.changeOf(landed)], head)).toEqual(isRemoved ? [landed] : []);
});
