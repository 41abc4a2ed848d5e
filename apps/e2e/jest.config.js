const { FOR_BLACK_BOX, lacking } = require('../../tools/testing/programs.ts');

const lacks = lacking(...FOR_BLACK_BOX);
if (lacks.length > 0) console.warn(`The black-box tests are skipped, for want of ${lacks.join(' and ')}.`);

/** Minutes each, so `npm run test:long` runs them. */
const LONG = ['forges/(landings|pull-requests)', 'team/team', 'compatibility/upgrade', 'api/.*\\.property'];

module.exports = {
  displayName: 'e2e',
  preset: '../../jest.preset.js',
  globalSetup: './src/harness/jest-setup.ts',
  globalTeardown: './src/harness/jest-teardown.ts',
  testPathIgnorePatterns: [
    '<rootDir>/src/(agents|faults|install)/',
    `<rootDir>/src/(${LONG.join('|')})\\.spec`,
  ],
  testTimeout: 120_000,
  ...(lacks.length > 0 && { testNamePattern: '^$' }),
};
