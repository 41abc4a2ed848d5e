import type { ChangedFile } from '@countersign/api';
import { type FileView, toFileView } from './file-view';

function view(overrides: Partial<ChangedFile>): FileView {
  const file: ChangedFile = {
    path: 'a',
    oldPath: null,
    status: 'MODIFIED',
    additions: 1,
    deletions: 0,
    binary: false,
    oldMode: '100644',
    newMode: '100644',
    oldBlob: 'old',
    newBlob: 'new',
  };
  return toFileView({ ...file, ...overrides }, []);
}

describe('toFileView', () => {
  it.each([
    [{}, null],
    [{ oldMode: null }, null],
    [{ newMode: null }, null],
    [{ oldMode: null, newMode: '120000' }, 'symbolic link'],
    [{ newMode: '100755' }, 'regular file → executable'],
  ])('describes the modes %j as %s', (modes, expected) => {
    expect(view(modes).modeChange).toBe(expected);
  });

  it('ties a viewed mark to both sides, so that a part of a change never stands for the whole', () => {
    expect(view({}).version).toBe(view({}).version);
    expect(view({ oldBlob: 'older' }).version).not.toBe(view({}).version);
    expect(view({ newBlob: 'newer' }).version).not.toBe(view({}).version);
    expect(view({ newMode: '100755' }).version).not.toBe(view({}).version);
  });
});
