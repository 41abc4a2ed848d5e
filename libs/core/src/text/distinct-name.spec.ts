import { distinctName } from './distinct-name';

it('adds only as much of the path as tells projects of one name apart', () => {
  const all = ['/code/blog', '/work/api', '/a/old/api', '/b/old/api', '/api'].map((path) => ({
    path,
    name: path.split('/').at(-1),
  }));
  expect(all.map((one) => distinctName(one, all))).toEqual([
    'blog',
    'api (work)',
    'api (a/old)',
    'api (b/old)',
    'api (/api)',
  ]);
});
