/** Not a test: it writes this version's backup into `baselines/`, with the harness that the tests use. */
module.exports = {
  ...require('./jest.config.js'),
  displayName: 'record',
  testMatch: ['<rootDir>/src/compatibility/record-backup.ts'],
  testTimeout: 600_000,
};
