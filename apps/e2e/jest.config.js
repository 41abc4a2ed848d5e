/** Minutes each, so `npm run test:long` runs them. */
const LONG = ['forges/(landings|pull-requests)', 'team/team', 'compatibility/upgrade', 'api/.*\\.property'];

module.exports = {
  displayName: 'e2e',
  preset: '../../jest.preset.js',
  globalSetup: './src/harness/jest-setup.ts',
  globalTeardown: './src/harness/jest-teardown.ts',
  setupFilesAfterEnv: ['./src/harness/jest-skip.ts'],
  testPathIgnorePatterns: [
    '<rootDir>/src/(agents|faults|install)/',
    `<rootDir>/src/(${LONG.join('|')})\\.spec`,
  ],
  testTimeout: 120_000,
};
