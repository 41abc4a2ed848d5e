import { matchesAny } from './globs';
import { parseProjectConfig } from './project-config';

const protecting = (glob) => parseProjectConfig(JSON.stringify({ protected: [glob] })).protected;

it.each([
  ['deploy\\a.sh', 'has a backslash'],
  ['deploy\\*', 'has a backslash'],
  ['deploy/*, infra/*', 'holds several patterns'],
  ['deploy;infra', 'holds several patterns'],
  ['deploy/* infra/*', 'holds several patterns'],
  ['../pay/*', 'must be a path inside'],
  ['C:/shop/deploy', 'must be a path inside'],
])('refuses %s, which would protect nothing', (glob, cause) => {
  expect(() => protecting(glob)).toThrow(`line 1: "protected[0]" ${cause}`);
});

it.each([
  ['{deploy,infra}/*', 'infra/a'],
  ['my docs/*.md', 'my docs/a.md'],
  ['a\\,b.txt', 'a,b.txt'],
  ['app/\\[id\\]/*', 'app/[id]/page.ts'],
])('takes %s', (glob, path) => {
  expect(matchesAny(protecting(glob), path)).toBe(true);
});

it.each([
  ['**/migrations', 'db/migrations/1.sql', true],
  ['services/*/keys', 'services/pay/keys/live.pem', true],
  ['docs/*', 'docs/deep/a.md', false],
])('takes the name that ends %s for a folder too', (glob, path, matches) => {
  expect(matchesAny(protecting(glob), path)).toBe(matches);
});
