import { toTreeRows } from './file-tree';

const files = ['README.md', 'src/app/f10.ts', 'src/app/f2.ts', 'src/app/ui/a.ts'].map((path) => ({ path }));
const drawn = (closed: string[]): string[] =>
  toTreeRows(files, new Set(closed)).map((row) => '  '.repeat(row.depth) + row.name);

describe('file tree', () => {
  it('puts folders first, joins lone folders and sorts numbers by value', () => {
    expect(drawn([])).toEqual(['src/app', '  ui', '    a.ts', '  f2.ts', '  f10.ts', 'README.md']);
  });

  it('hides what is in a closed folder', () => {
    expect(drawn(['src/app/'])).toEqual(['src/app', 'README.md']);
  });
});
