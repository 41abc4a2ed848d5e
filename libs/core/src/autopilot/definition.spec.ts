import { packageFaults, parsePackage, parsePackageValue, renderPackage } from './definition';
import { asksToCommit, isCoveredBy, partsOf, withParts } from './requests';
import { chunk, CRITERIA } from './testing/chunks';

const definition = (chunks: object[], more = {}) => parsePackageValue({ title: 'Export', chunks, ...more });

it('reads back what it renders', () => {
  const original = definition([chunk('api', { milestone: '1.0', goal: 'no: "yes"\n# two' })], {
    budget: { time: '2h' },
  });
  expect(parsePackage(renderPackage(original))).toEqual(original);
});

it.each(['goal', 'outOfScope', 'acceptance', 'testImpact', 'checks'])('refuses a chunk without %s', (key) => {
  const text = JSON.stringify({ title: 'Export', chunks: [{ ...chunk('api'), [key]: undefined }] });
  expect(() => parsePackage(text)).toThrow(`chunks[0].${key}`);
});

it.each([
  [[chunk('a', { dependsOn: 'b' }), chunk('b', { dependsOn: 'a' })], {}, 'cycle: a → b → a'],
  [[chunk('a'), chunk('a')], {}, 'More than one chunk'],
  [[chunk('a', { milestone: 'backend' })], { stopAfter: ['bakend'] }, 'Did you mean "backend"?'],
])('names the fault in an unsound package (%#)', (chunks, more, fault) => {
  expect(packageFaults(definition(chunks, more), [])).toEqual([expect.stringContaining(fault)]);
});

it('puts the parts of a split in the place of the whole', () => {
  const whole = chunk('api', { dependsOn: ['db'] });
  const before = definition([chunk('db'), whole, chunk('page', { dependsOn: ['api'] })], {
    stopAfter: ['api'],
  });
  expect(withParts(before, whole, partsOf(whole, 'The route\r\n\r\nThe header', before))).toMatchObject({
    stopAfter: ['api-2'],
    chunks: [
      { key: 'db' },
      { key: 'api' },
      { key: 'api-1', dependsOn: ['db'], acceptance: ['The route'] },
      { key: 'api-2', dependsOn: ['db', 'api-1'], acceptance: ['The header', ...CRITERIA] },
      { key: 'page', dependsOn: ['api-1', 'api-2'] },
    ],
  });
});

it.each([
  ['Commit this!', true],
  ['Looks good, ship it', true],
  ["Don't commit this", false],
  ['Commit this, but rename the route first', false],
])('takes “%s” as a request to commit: %s', (message, expected) => {
  expect(asksToCommit(message)).toBe(expected);
});

it.each([
  ['Please make sure that the export route returns CSV', true],
  ['Also add a PDF export', false],
  ['Add the download button', false],
])('finds “%s” covered by the running chunk: %s', (message, expected) => {
  expect(isCoveredBy(message, chunk('api'))).toBe(expected);
});
